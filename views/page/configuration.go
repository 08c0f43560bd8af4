package page

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/setup"
)

// Configuration is the editor, with the preview of its text or the place of a mistake in it.
type Configuration struct {
	YAML string
	// Version is the one that the text would replace.
	Version     int
	Preview     *analysis.Preview
	MistakeLine int
	Versions    []setup.ConfigurationVersion
}

// Digest tells the text that was previewed from any other.
func (p Configuration) Digest() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(p.YAML, "\r\n", "\n"))))
}

// Rows is a height for the editor that shows a short text whole.
func (p Configuration) Rows() int { return min(max(strings.Count(p.YAML, "\n")+3, 16), 36) }

type QuotedLine struct {
	// Mark is a line's number, or the sign of a difference.
	Mark, Text string
	Tone       Tone
}

// AroundMistake quotes the line at fault between its neighbours, since without a script the editor has no numbers.
func (p Configuration) AroundMistake() []QuotedLine {
	const neighbours = 2
	var lines []QuotedLine
	for i, text := range strings.Split(strings.TrimRight(p.YAML, "\n"), "\n") {
		line := QuotedLine{Mark: Number(i + 1), Text: text}
		if i+1 == p.MistakeLine {
			line.Tone = Danger
		}
		if max(i+1-p.MistakeLine, p.MistakeLine-i-1) <= neighbours {
			lines = append(lines, line)
		}
	}
	return lines
}

func DifferenceLines(difference string) []QuotedLine {
	var lines []QuotedLine
	for line := range strings.Lines(difference) {
		switch text := strings.TrimSuffix(line[1:], "\n"); {
		case line[0] == '+':
			lines = append(lines, QuotedLine{"+", text, Good})
		case line[0] == '-':
			lines = append(lines, QuotedLine{"−", text, Danger})
		case line[0] == ' ':
			lines = append(lines, QuotedLine{Text: text})
		case len(lines) > 0:
			lines = append(lines, QuotedLine{Mark: "⋯"})
		}
	}
	return lines
}

// Shift says what would happen to the cases of one cause: 3 opened, 1 cleared.
func Shift(s cases.Shift) string {
	var parts []string
	add := func(count int, verb string) {
		if count > 0 {
			parts = append(parts, Number(count)+" "+verb)
		}
	}
	add(s.Opens, "opened")
	add(s.Clears, "cleared")
	add(s.Changes, "judged otherwise or merged")
	return strings.Join(parts, ", ")
}
