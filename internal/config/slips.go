package config

import (
	"errors"
	"fmt"
	"regexp"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A draft is the lines of a text that is not YAML.
type draft []string

// placeSlip names the line that breaks a text. The library names the line on which the block around it
// began, so this looks for the shortest start of the text that breaks in the same way.
func placeSlip(text []byte, reported error) error {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // what cannot be decoded is found below
	d := draft(strings.Split(strings.TrimRight(string(text), "\r\n"), "\n"))
	problem := d.problemIn(len(d))
	if problem == "" {
		return inPlainWords(reported)
	}
	line, advice := d.slipBehind(problem)
	// These two come with text that was copied from a page.
	switch {
	case strings.Contains(d.text(line), "\u00a0"):
		advice = "this has a non-breaking space, which only looks like a space; type the line again"
	case strings.HasPrefix(d.text(line), "```"):
		advice = "leave out the ``` around the settings"
	}
	return fmt.Errorf("line %d: %s", line, advice)
}

// problemIn is why the first lines are not YAML, or empty. The blank line before them makes the library
// name a block's start even on the first line, where it would name the changing end of the text instead.
func (d draft) problemIn(lines int) string {
	if _, err := decode([]byte("\n" + strings.Join(d[:lines], "\n") + "\n")); errors.As(err, new(brokenError)) {
		return err.Error()
	}
	return ""
}

// firstWith is the fewest lines that have a problem, given a number that do.
func (d draft) firstWith(problem string, upTo int) int {
	return sort.Search(upTo, func(lines int) bool { return d.problemIn(lines) == problem })
}

const openQuote = "found unexpected end of stream"

var (
	// bareName is a setting that lacks its colon, or the space after it.
	bareName      = regexp.MustCompile(`^ *(- +\w+:\S|\w[\w.-]*(:\S|[\s=]|$))`)
	nameAndValue  = regexp.MustCompile(`^[^#]*:\s+[^\s#]`)
	opensBlock    = regexp.MustCompile(`^[^#]*:\s*(\s#.*)?$`)
	libraryPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
)

// slipBehind finds where a problem shows, and goes back from there if it only follows from an earlier line.
func (d draft) slipBehind(problem string) (line int, advice string) {
	line = d.firstWith(problem, len(d))
	before := d.neighbour(line, -1)
	// An open quote runs up to the next one, and breaks that line or the one after it.
	for _, upTo := range []int{line - 1, max(before-1, 0)} {
		if earlier := d.problemIn(upTo); strings.HasSuffix(earlier, openQuote) {
			return d.firstWith(earlier, upTo), adviceOn(earlier)
		}
	}
	switch {
	case d.problemIn(line-1) != "": // within brackets, where lines mean nothing
	case d.isBare(before):
		for d.isBare(d.neighbour(before, -1)) {
			before = d.neighbour(before, -1)
		}
		return before, adviceOnColon
	case d.beginsBlockAskew(before, line):
		return before, adviceOnIndent
	case strings.Contains(problem, "mapping values") && d.indent(line) > d.indent(before) &&
		!opensBlock.MatchString(d.text(before)):
		return line, adviceOnIndent
	}
	return line, adviceOn(problem)
}

// text is that of a line, counted from 1. There is none before the first or after the last.
func (d draft) text(line int) string {
	if line < 1 || line > len(d) {
		return ""
	}
	return strings.TrimRight(d[line-1], "\r")
}

func (d draft) indent(line int) int {
	return len(d.text(line)) - len(strings.TrimLeft(d.text(line), " "))
}

// neighbour is the next line in a direction that is neither blank nor a comment.
func (d draft) neighbour(line, direction int) int {
	for line += direction; line >= 1 && line <= len(d); line += direction {
		if text := strings.TrimSpace(d.text(line)); text != "" && text[0] != '#' {
			break
		}
	}
	return line
}

func (d draft) isBare(line int) bool {
	text := d.text(line)
	return bareName.MatchString(text) && !nameAndValue.MatchString(text) && !opensBlock.MatchString(text)
}

// beginsBlockAskew reports whether a block's first setting is outvoted by the two after it.
func (d draft) beginsBlockAskew(first, second int) bool {
	header, third := d.neighbour(first, -1), d.neighbour(second, 1)
	return nameAndValue.MatchString(d.text(first)) && opensBlock.MatchString(d.text(header)) &&
		d.indent(header) < d.indent(second) && d.indent(first) != d.indent(second) && d.indent(third) == d.indent(second)
}

const (
	adviceOnColon  = `a setting is written "name: value", with a colon and then a space`
	adviceOnIndent = "this does not line up with the lines around it"
)

// plainProblems puts the library's problems in an author's words. The first that fits is taken.
var plainProblems = []struct{ problem, words string }{
	{"could not find expected ':'", adviceOnColon + `, and an item of a list "- item"`},
	{"mapping values are not allowed", `a value that has ": " in it needs quotes, and each setting a line of its own`},
	{"did not find expected key", adviceOnIndent + ", or has something left over after its value"},
	{"did not find expected '-'", adviceOnIndent + `, or lacks the "- " of a list's item`},
	{"document start", adviceOnIndent},
	{"sequence entries are not allowed", `a list's "- item" begins on a line of its own`},
	{"expected ',' or ']'", `a "," or the closing "]" is missing`},
	{"expected ',' or '}'", `a "," or the closing "}" is missing`},
	{"expected node content", "a value is missing, or a bracket is not closed"},
	{openQuote, "a quotation mark is not closed"},
	{"tab character", "indent with spaces, not with a tab"},
	{"cannot start any token", "indent with spaces, not with a tab, and put a value that begins with a sign in quotes"},
	{"alphabetic or numeric", `a value that begins with "*" or "&" needs quotes`},
	{"escape", `text with a backslash goes in 'single quotes'`},
}

func adviceOn(problem string) string {
	for _, a := range plainProblems {
		if strings.Contains(problem, a.problem) {
			return a.words
		}
	}
	return libraryPrefix.ReplaceAllString(problem, "")
}
