// Package convert turns a feed's data into rows, by its jq program or a team's own.
package convert

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/samekey/samekey/ingest/feeds"
	"github.com/samekey/samekey/ingest/formats"
)

//go:embed prelude.jq
var prelude string

// A Converter turns the items of one request or file into rows. It is not for concurrent use.
type Converter struct {
	feeds.Feed
	code *gojq.Code
	// allowance is nil for a built-in program, whose steps go to the meter.
	allowance *allowance
	meter     *formats.Meter
	variables []any
	// text has the rows of the last item.
	text []byte
}

// New takes a feed, a team's own program, or both: the feed then says how items
// are cut and signed, and the program takes the place of the feed's.
func New(f feeds.Feed, program string, s Setting) (*Converter, error) {
	c := &Converter{Feed: f, meter: s.Meter, variables: s.variables()}
	if program == "" {
		program = f.Program
	} else {
		c.allowance = &allowance{request: s.Meter != nil}
	}
	var err error
	c.code, err = compiled.get(program)
	return c, err
}

// CheckProgram says, in a whole sentence, why a text is no jq program.
func CheckProgram(program string) error {
	_, err := compiled.get(program)
	return err
}

// Convert gives an item's rows as JSON, which last until the next item, or else why it was skipped. An error rejects
// the item alone, unless it is a [*GaveUpError] or a [RefusedError].
func (c *Converter) Convert(item any) (rows [][]byte, skipped string, err error) {
	ctx, admit := context.Background(), func(any) error { return nil }
	if c.allowance != nil {
		run := c.allowance.begin(item)
		defer func() { err = run.end(err) }()
		ctx, admit = run, run.admit
	} else if c.meter != nil {
		ctx = meteredRun{ctx, c.meter}
	}
	c.text = c.text[:0]
	outputs := c.code.RunWithContext(ctx, item, c.variables...)
	for output, more := outputs.Next(); more; output, more = outputs.Next() {
		if err, failed := output.(error); failed {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				break
			}
			return nil, "", explain(err)
		}
		if err := admit(output); err != nil {
			return nil, "", err
		}
		if reason, skips := skipReason(output); skips {
			skipped = reason
			continue
		}
		list, isList := output.([]any)
		if !isList {
			list = []any{output}
		}
		for _, row := range list {
			start := len(c.text)
			c.text = appendRow(c.text, row)
			_ = c.meter.Charge(formats.PerByte, len(c.text)-start)
			rows = append(rows, slices.Clip(c.text[start:]))
		}
	}
	if len(rows) > 0 {
		return rows, "", nil
	}
	return nil, cmp.Or(skipped, "the program gave no record"), nil
}

func skipReason(output any) (string, bool) {
	object, _ := output.(map[string]any)
	reason, skips := object["$skip"].(string)
	return clip(reason), skips || output == nil
}

// A RefusedError is a program's reason, as a whole sentence, why a file must not be read.
type RefusedError string

func (e RefusedError) Error() string { return string(e) }

// explain leaves out the values that jq quotes in its own errors, since they are not redacted.
func explain(err error) error {
	if _, stopped := errors.AsType[stoppedError](err); stopped {
		return err
	}
	if raised, ok := errors.AsType[gojq.ValueError](err); ok {
		if why, refuses := memberOf(raised.Value(), "$refuse").(string); refuses {
			return RefusedError(clip(why))
		}
		message, _ := raised.Value().(string)
		return fmt.Errorf("cannot be read: %s", clip(cmp.Or(message, "the program raised an error")))
	}
	message := err.Error()
	if value := strings.IndexAny(message, `("[{`); value >= 0 {
		message = message[:value]
	}
	return fmt.Errorf("does not have the shape that the program expects (%s)", strings.TrimRight(message, ": "))
}

func clip(text string) string {
	const longest = 200
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), longest)], "\x00", ""), "")
}

// A codeCache spares each request the compiling of its source's program.
type codeCache struct {
	mutex  sync.Mutex
	byText map[string]*gojq.Code
}

var compiled codeCache

func (c *codeCache) get(program string) (*gojq.Code, error) {
	const worthKeeping = 256
	c.mutex.Lock()
	code := c.byText[program]
	c.mutex.Unlock()
	if code != nil {
		return code, nil
	}
	code, err := compile(program)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byText == nil || len(c.byText) == worthKeeping {
		c.byText = map[string]*gojq.Code{}
	}
	c.byText[program] = code
	return code, nil
}

// compile gives the program no modules, no further input and an empty environment.
func compile(program string) (*gojq.Code, error) {
	if len(program) > feeds.MaxProgramBytes {
		return nil, fmt.Errorf("The jq program is longer than the limit of %d bytes.", feeds.MaxProgramBytes)
	}
	query, err := gojq.Parse(program)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		line := 1 + strings.Count(program[:min(syntax.Offset, len(program))], "\n")
		return nil, fmt.Errorf("The jq program is broken on line %d: %s.", line, clip(err.Error()))
	} else if err != nil {
		return nil, err
	}
	shared, err := gojq.Parse(prelude)
	if err != nil {
		return nil, err
	}
	query.FuncDefs = append(shared.FuncDefs, query.FuncDefs...)
	code, err := gojq.Compile(query, append([]gojq.CompilerOption{variableNames}, functions...)...)
	if err != nil {
		return nil, fmt.Errorf("The jq program cannot be used: %s.", clip(err.Error()))
	}
	return code, nil
}
