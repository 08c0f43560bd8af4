package main

import (
	"runtime/debug"
	"strings"
)

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown version)"
	}
	return describeBuild(info)
}

// describeBuild gives what Go stamped into the program. The version of an untagged commit ends in its hash, and
// that of a clone with changes in "+dirty".
func describeBuild(info *debug.BuildInfo) string {
	if info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "(unknown commit: build it in a clone, with -buildvcs=true), " + info.GoVersion
	}
	parts := []string{info.Main.Version}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			parts = append(parts, "commit "+setting.Value)
		}
	}
	return strings.Join(append(parts, info.GoVersion), ", ")
}
