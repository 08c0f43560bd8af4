package main

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionNamesTheCommitOrSaysWhyItCannot(t *testing.T) {
	inClone := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0123abcd"}}
	for _, c := range []struct {
		version  string
		settings []debug.BuildSetting
		want     string
	}{
		{"v1.2.0", inClone, "v1.2.0, commit 0123abcd, go1.26.0"},
		{"v1.2.0+dirty", inClone, "v1.2.0+dirty, commit 0123abcd, go1.26.0"},
		{"v0.0.0-20260302100000-0123abcd", nil, "v0.0.0-20260302100000-0123abcd, go1.26.0"},
		{"(devel)", nil, "(unknown commit: build it in a clone, with -buildvcs=true), go1.26.0"},
	} {
		info := debug.BuildInfo{GoVersion: "go1.26.0", Main: debug.Module{Version: c.version}, Settings: c.settings}
		if got := describeBuild(&info); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
