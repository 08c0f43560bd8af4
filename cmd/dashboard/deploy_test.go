package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	. "github.com/samekey/samekey/internal/testing/servertest"
)

const unitFile = "deploy/debian/samekey.service"

func projectFile(path string) string { return string(Must(os.ReadFile(filepath.Join("../..", path)))) }

// releaseConfig is the part of .goreleaser.yaml that names things of the project.
type releaseConfig struct {
	Before struct{ Hooks []string }
	Builds []struct {
		Main, Binary string
		Goos, Goarch []string
	}
	Archives []struct{ Files []struct{ Src string } }
	Nfpms    []struct {
		Contents []struct{ Src string }
		Scripts  map[string]string
	}
}

func readReleaseConfig(t *testing.T) (config releaseConfig) {
	t.Helper()
	Equal(t, "reading .goreleaser.yaml", yaml.Unmarshal([]byte(projectFile(".goreleaser.yaml")), &config), nil)
	return config
}

func TestEveryFileThatAReleasePacksExists(t *testing.T) {
	config := readReleaseConfig(t)
	paths := []string{config.Builds[0].Main}
	for _, file := range slices.Concat(config.Archives[0].Files, config.Nfpms[0].Contents) {
		if file.Src != "dependencies.txt" { // the release writes it
			paths = append(paths, file.Src)
		}
	}
	for _, script := range config.Nfpms[0].Scripts {
		paths = append(paths, script)
	}
	Equal(t, "the unit is packed", slices.Contains(paths, unitFile), true)
	for _, path := range paths {
		if _, err := os.Stat(filepath.Join("../..", path)); err != nil {
			t.Error(err)
		}
	}
}

func TestTheUnitAndTheContainerUseOnlyWhatServeHas(t *testing.T) {
	parser := newParser(t.Context())
	start := regexp.MustCompile(`(?m)^ExecStart=(.*)$`).FindStringSubmatch(projectFile(unitFile))
	words := strings.Fields(start[1])
	Equal(t, "the program", words[0], "/usr/bin/"+readReleaseConfig(t).Builds[0].Binary)
	known := flagsUnder(Must(parser.Parse(words[1:])).Selected())
	for _, path := range []string{unitFile, "deploy/Dockerfile", "deploy/compose.yml"} {
		for _, name := range variable.FindAllString(projectFile(path), -1) {
			if !slices.Contains(known, name) {
				t.Errorf("%s: serve does not read %s", path, name)
			}
		}
	}
}

func TestTheListOfDependenciesIsMadeForEveryTarget(t *testing.T) {
	config := readReleaseConfig(t)
	listed := strings.Fields(config.Before.Hooks[0])
	for _, system := range config.Builds[0].Goos {
		for _, arch := range config.Builds[0].Goarch {
			Equal(t, system+"/"+arch+" is listed", slices.Contains(listed, system+"/"+arch), true)
		}
	}
}
