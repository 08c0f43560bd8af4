package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	localLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlugs = regexp.MustCompile(`[^a-z0-9 _-]`)
)

func anchorsOf(page []byte) (anchors []string) {
	for _, title := range heading.FindAllSubmatch(fencedBlock.ReplaceAll(page, nil), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(string(title[1])), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkInTheDocsLeadsSomewhereAndEveryPageIsInTheReadme(t *testing.T) {
	manual, _ := filepath.Glob("../../docs/*.md")
	top, _ := filepath.Glob("../../*.md")
	inReadme := map[string]bool{}
	for _, path := range slices.Concat(manual, top, []string{"../../kit/ts/README.md"}) {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range localLink.FindAllStringSubmatch(string(fencedBlock.ReplaceAll(page, nil)), -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			inReadme[target] = inReadme[target] || path == "../../README.md"
			content, _ := os.ReadFile(target)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchorsOf(content), link[2]) {
				t.Errorf("%s: nothing is at %s#%s", filepath.Base(path), link[1], link[2])
			}
		}
	}
	for _, path := range manual {
		if !inReadme[path] {
			t.Errorf("the README does not lead to %s", filepath.Base(path))
		}
	}
}
