package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/samekey/samekey/internal/base/fault"
)

// headBytes is how much of a file is looked at to tell its format and find its header.
const headBytes = 256 << 10

// ErrMaybeUTF16 refuses text that begins with zero bytes.
var ErrMaybeUTF16 = fault.Unreadable.New("Row 1 is not UTF-8 text; it may be utf-16le without a byte-order mark.")

// A File is either JSON values or a table.
type File struct {
	// Format names it for people.
	Format string
	Values iter.Seq2[Value, error]
	Table  *Table
	// Head is the start of a file of text. It lasts until the first row is read.
	Head []byte
}

// Options say how to cut a file into rows.
type Options struct {
	// RowBytes is the most that one row may take.
	RowBytes int
	// Known reports whether a cell is the name of a column, by which the header is found.
	Known func(cell string) bool
	// Sheet picks one sheet of a workbook.
	Sheet string
	// Encoding is that of text without a byte-order mark. Nil means UTF-8.
	Encoding encoding.Encoding
	// Escapes is [BackslashEscapes] or [NoEscapes]. Without either, a row that is in doubt has a flaw.
	Escapes string
	// NoTable says that text is JSON, or else a value on each line.
	NoTable bool
	// Meter is nil for a file that may take any time.
	Meter *Meter
}

// Decode turns text into UTF-8. It follows a byte-order mark, or else the options' encoding.
func (o Options) Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(cmp.Or(o.Encoding, encoding.Nop).NewDecoder()))
}

// Open tells the format from the first bytes and, for text, from the name's extension.
func Open(r io.Reader, name string, o Options) (File, error) {
	in := bufio.NewReader(r)
	if startsWith(in, "\x1f\x8b") {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return File{}, err
		}
		in = bufio.NewReader(unpacked)
	}
	in = bufio.NewReader(meteredReader{in, o.Meter})
	switch {
	case startsWith(in, "PK\x03\x04"):
		table, err := openWorkbook(in, o)
		return File{Format: "xlsx", Table: table}, err
	case startsWith(in, "\xd0\xcf\x11\xe0"):
		return File{}, fault.Unreadable.New("This workbook has a password, or is in the old xls format. Save it as xlsx or CSV, without a password.")
	}
	text, head, err := openText(in, o)
	if err != nil {
		return File{}, err
	}
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	head = bytes.TrimSpace(head)
	switch values := len(head) == 0 || o.NoTable || isJSON(head, extension); {
	case len(head) == 0 || values && !isDocument(head):
		return File{Format: "JSON Lines", Values: JSONLines(text, o.RowBytes), Head: head}, nil
	case values:
		return File{Format: "JSON", Values: JSONValues(text, o.RowBytes), Head: head}, nil
	}
	file, err := openDelimited(text, o)
	file.Head = head
	return file, err
}

// OpenDelimited is [Open] for what is known to be CSV or TSV.
func OpenDelimited(r io.Reader, o Options) (File, error) {
	text, _, err := openText(meteredReader{r, o.Meter}, o)
	if err != nil {
		return File{}, err
	}
	return openDelimited(text, o)
}

func startsWith(in *bufio.Reader, magic string) bool {
	start, _ := in.Peek(len(magic))
	return string(start) == magic
}

func openText(r io.Reader, o Options) (text *bufio.Reader, head []byte, err error) {
	text = bufio.NewReaderSize(o.Decode(r), headBytes)
	head, err = text.Peek(headBytes)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if bytes.IndexByte(head[:min(len(head), 8)], 0) >= 0 {
		return nil, nil, ErrMaybeUTF16
	}
	return text, head, nil
}

func isJSON(head []byte, extension string) bool {
	switch extension {
	case ".json", ".jsonl", ".ndjson":
		return true
	}
	// A table's title may begin with a bracket too.
	inside := bytes.TrimSpace(head[1:])
	return (head[0] == '{' || head[0] == '[') && (len(inside) == 0 || bytes.IndexByte([]byte(`{}]"`), inside[0]) >= 0)
}

// isDocument tells JSON that spans lines from JSON Lines, whose first line may be broken.
func isDocument(head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte{'\n'})
	if len(rest) == 0 || head[0] == '[' {
		return head[0] == '[' || head[0] == '{'
	}
	_, complete := new(nesting).scan(first)
	return head[0] == '{' && !complete && bytes.TrimSpace(rest)[0] != '{'
}
