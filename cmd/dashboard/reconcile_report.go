package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/samekey/samekey/internal/tools/offline"
	"github.com/samekey/samekey/internal/tools/terminal"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/views/page"
)

// findings are the engine's report with what it was made from.
type findings struct {
	*offline.Answer
	read   *evidence
	config reconcile.Config
	now    time.Time
}

func (f findings) writeText(w io.Writer) error {
	var text terminal.Text
	if f.read.trouble != nil || len(f.read.rejected) > 0 {
		text.Linef("Part of the input could not be read, so cases may be missing or mistaken.")
	}
	text.Owed(f.Cases, f.Emails)
	text.Blank()
	count := page.Count(len(f.Cases), "case")
	if len(f.Cases) == 0 {
		count = "No cases"
	}
	text.Linef("%s in %s, as of %s.", count, page.Count(f.Records, "record"), terminal.Moment(f.now))
	if f.read.history != "" {
		text.Paragraph("", f.read.history)
	}
	scorecard := f.Scorecard()
	f.noteFallbacks(&text, scorecard)
	questions := f.Questions()
	text.Unseen(questions, f.Unseen())
	if len(f.Cases) > 0 {
		text.Blank()
		text.Linef("PROBLEMS")
		text.Problems(f.Cases, f.Emails)
	}
	if len(questions) > 0 {
		text.Blank()
		text.Linef("QUESTIONS")
		text.Questions(questions)
	}
	if len(scorecard) > 0 {
		text.Blank()
		text.Linef("SCORECARD")
		text.Scorecard(scorecard)
	}
	if len(f.read.rejected) > 0 {
		text.Blank()
		text.Linef("REJECTED RECORDS")
		text.Blank()
		f.read.rejected.writeTo(&text)
	}
	_, err := w.Write(aliases{}.replace([]byte(text.String())))
	return err
}

func (f findings) noteFallbacks(text *terminal.Text, scorecard []reconcile.Score) {
	var receivers []string
	for _, score := range scorecard {
		if f.config.Profile(score.Receiver).Fallback {
			receivers = append(receivers, score.Receiver)
		}
	}
	slices.Sort(receivers)
	if receivers = slices.Compact(receivers); len(receivers) > 0 {
		text.Paragraph("", fmt.Sprintf("No profile is known for %s, so the generic one was used. If a 409 there can mean "+
			`"still running", or keys last other than 24 hours, say so with --config.`, terminal.List(receivers, len(receivers))))
	}
}

// writeJSON gives each element a line of its own, so that a long report is never in memory twice.
func (f findings) writeJSON(w io.Writer) error {
	scorecard := f.Scorecard()
	var notes terminal.Text
	f.noteFallbacks(&notes, scorecard)
	f.read.rejected.writeTo(&notes)
	fmt.Fprint(os.Stderr, notes.String())

	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"records":%d`, f.Records)
	for _, err := range []error{
		writeList(out, "rejected", f.read.rejected), writeList(out, "cases", f.Cases), writeList(out, "scorecard", scorecard),
		writeList(out, "questions", f.Questions()), writeList(out, "put_right", f.PutRight),
		writeList(out, "unseen", f.Unseen()),
	} {
		if err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func writeList[T any](out *bufio.Writer, name string, list []T) error {
	secrets := aliases{}
	fmt.Fprintf(out, ",\n%q:[", name)
	for i := range list {
		// A body may repeat a member name, or hold what is not UTF-8.
		element, err := json.Marshal(&list[i], jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", strings.Repeat(",", min(i, 1)), secrets.replace(element))
	}
	return out.WriteByte(']')
}

// aliases number redacted values. Without a server there is no secret to key their digests with, and
// a short value such as a card's code could be guessed from one.
type aliases map[string]int

var redactedValue = regexp.MustCompile(`redacted-[0-9a-f]{4,32}`)

func (a aliases) replace(text []byte) []byte {
	return redactedValue.ReplaceAllFunc(text, func(digest []byte) []byte {
		if a[string(digest)] == 0 {
			a[string(digest)] = len(a) + 1
		}
		return fmt.Appendf(nil, "redacted #%d", a[string(digest)])
	})
}
