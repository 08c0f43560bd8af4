// Package config understands the configuration file.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/samekey/samekey/internal/providers"
	"github.com/samekey/samekey/reconcile"
)

// A File is a configuration. An empty text gives the defaults.
type File struct {
	Engine reconcile.Config
	// KeepRecords is how long records are kept; zero keeps them for good.
	KeepRecords time.Duration
	// Approval lists, by lower-case receiver, the actions that need a second person.
	Approval map[string][]string
	// Overdue has, for some kinds of case, how long one may stay unfinished.
	Overdue map[reconcile.Kind]time.Duration
}

// NeedsApproval reports whether a second person must approve this action on the receiver's cases.
func (f File) NeedsApproval(receiver, action string) bool {
	return slices.Contains(f.Approval[strings.ToLower(receiver)], action)
}

// Load reads the file at path. Without a path it gives the defaults.
func Load(path string) (File, error) {
	if path == "" {
		return Parse(nil)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	file, err := Parse(text)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Parse reads YAML, and so JSON too. Each mistake is reported with its line.
func Parse(text []byte) (File, error) {
	written, err := decode(text)
	if errors.As(err, new(brokenError)) {
		return File{}, placeSlip(text, err)
	} else if err != nil {
		return File{}, inPlainWords(err)
	}
	return written.file()
}

// A brokenError is about text that is not YAML at all, as against settings that are wrong.
type brokenError struct{ error }

func decode(text []byte) (written settings, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var more yaml.Node
	if err = decoder.Decode(&written); err == nil {
		err = decoder.Decode(&more)
	}
	switch {
	case err == nil && more.Content[0].Tag != "!!null":
		return written, fmt.Errorf("line %d: a second document begins; put all settings in one", more.Line)
	case err == nil, errors.Is(err, io.EOF):
		return written, nil
	case errors.As(err, new(*yaml.TypeError)):
		return written, err
	}
	return written, brokenError{err}
}

type settings struct {
	Grace       *duration                 `yaml:"grace"`
	KeepRecords period                    `yaml:"keep_records"`
	Overdue     map[kind]duration         `yaml:"overdue"`
	Receivers   map[receiverName]receiver `yaml:"receivers"`
}

func (s settings) file() (File, error) {
	file := File{Engine: providers.Config(), Approval: map[string][]string{}}
	file.Engine.Receivers = map[string]reconcile.Profile{}
	if s.Grace != nil {
		// To the engine zero is the default, and a negative grace is none.
		file.Engine.Grace = cmp.Or(time.Duration(*s.Grace), -1)
	}
	if s.KeepRecords != forever {
		file.KeepRecords = time.Duration(s.KeepRecords)
	}
	file.Overdue = deadlines(s.Overdue)
	lines := map[string]int{}
	for name, r := range s.Receivers {
		if other, twice := lines[name.folded]; twice {
			return File{}, fmt.Errorf("line %d: the receiver %q is already on line %d; letter case does not tell receivers apart",
				max(name.line, other), name.folded, min(name.line, other))
		}
		lines[name.folded] = name.line
		file.Engine.Receivers[name.folded] = r.over(providers.Config().Profile(cmp.Or(string(r.Profile), name.folded)))
		if len(r.Approval) > 0 {
			file.Approval[name.folded] = added(nil, r.Approval)
		}
	}
	return file, nil
}

// The YAML library's messages name Go types, which mean nothing to the file's author.
var rewordings = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`^yaml: (unmarshal errors:\s+)?`), ""},
	{regexp.MustCompile(`field (.*) not found in type \S+`), `unknown setting "$1"`},
	{regexp.MustCompile(`cannot unmarshal .* into \[\]\S+`), "expected a list, such as [a, b]"},
	{regexp.MustCompile(`cannot unmarshal .* into bool`), "expected true or false"},
	{regexp.MustCompile(`cannot unmarshal .* into int`), "expected a whole number"},
	{regexp.MustCompile(`cannot unmarshal .* into string`), "expected a single value"},
	{regexp.MustCompile(`cannot unmarshal .* into .*`), `expected settings, each as "name: value"`},
}

func inPlainWords(err error) error {
	message := err.Error()
	for _, r := range rewordings {
		message = r.from.ReplaceAllString(message, r.to)
	}
	return errors.New(message)
}

var namedLine = regexp.MustCompile(`^line (\d+):`)

// LineOf is the line of the first mistake that [Parse] reports, or zero if that has none.
func LineOf(err error) (line int) {
	if found := namedLine.FindStringSubmatch(err.Error()); found != nil {
		line, _ = strconv.Atoi(found[1])
	}
	return line
}

// Read gives a file's text in UTF-8, as it is stored and shown.
func Read(path string) (string, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return string(text), err
}
