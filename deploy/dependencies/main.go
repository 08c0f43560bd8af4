// Command dependencies lists what a program links, with the name and the text of each licence.
//
//	dependencies OUTPUT MAIN_FOLDER OS/ARCH...
//
// It fails on a module that has no licence which it knows.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/google/licensecheck"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([-_]\w+)?(\.(md|txt))?$`)

// A dependency is a module. Its folders are those of its linked packages, and all between them and its own.
type dependency struct {
	dir     string
	folders map[string]bool
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 4 {
		log.Fatal("usage: dependencies OUTPUT MAIN_FOLDER OS/ARCH...")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(output, mainFolder string, targets []string) error {
	linked := map[string]dependency{}
	if err := addGo(linked, mainFolder); err != nil {
		return err
	}
	for _, target := range targets {
		if err := addModules(linked, mainFolder, target); err != nil {
			return err
		}
	}
	var list, texts bytes.Buffer
	list.WriteString("What Samekey links, with the licences' texts below. Its styles, script and icons are its own.\n\n")
	table := tabwriter.NewWriter(&list, 0, 0, 2, ' ', 0)
	for _, name := range slices.Sorted(maps.Keys(linked)) {
		licences, err := linked[name].copyNotices(name, &texts)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\n", name, strings.Join(licences, ", "))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return os.WriteFile(output, append(list.Bytes(), texts.Bytes()...), 0o644)
}

func goCommand(dir string, env []string, args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), os.Stderr
	return command.Output()
}

func addGo(linked map[string]dependency, mainFolder string) error {
	printed, err := goCommand(mainFolder, nil, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(string(printed)), "\n")
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err != nil {
		root = filepath.Dir(root) // where Homebrew keeps it
	}
	linked["Go "+version] = dependency{root, map[string]bool{root: true}}
	return nil
}

func addModules(linked map[string]dependency, mainFolder, target string) error {
	system, arch, _ := strings.Cut(target, "/")
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	printed, err := goCommand(mainFolder, env, "list", "-deps", "-json=Dir,Module")
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(bytes.NewReader(printed)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module *struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&pkg); err != nil {
			return err
		}
		if pkg.Module == nil || pkg.Module.Main {
			continue
		}
		name := pkg.Module.Path + " " + pkg.Module.Version
		if _, seen := linked[name]; !seen {
			linked[name] = dependency{pkg.Module.Dir, map[string]bool{}}
		}
		for folder := pkg.Dir; strings.HasPrefix(folder, pkg.Module.Dir); folder = filepath.Dir(folder) {
			linked[name].folders[folder] = true
		}
	}
	return nil
}

// copyNotices adds the module's licences and notices to texts, and returns the licences' SPDX names.
func (d dependency) copyNotices(name string, texts *bytes.Buffer) ([]string, error) {
	licences := map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(d.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(texts, "\n======== %s: %s\n\n%s", name, strings.TrimPrefix(path, d.dir+"/"), text)
			for _, match := range licensecheck.Scan(text).Match {
				licences[match.ID] = true
			}
		}
	}
	if len(licences) == 0 {
		return nil, fmt.Errorf("%s has no known licence in %s", name, d.dir)
	}
	return slices.Sorted(maps.Keys(licences)), nil
}
