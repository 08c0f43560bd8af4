package formats

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/net/html/charset"
)

// maxTokenBytes bounds one tag or one run of text. A spreadsheet's cell holds 32,767 characters.
const maxTokenBytes = 1 << 20

// A part is one XML file of a workbook, being read. One that is not in the archive is empty.
type part struct {
	decoder   *xml.Decoder
	allowance *io.LimitedReader
	meter     *Meter
	token     xml.Token
	// depth counts the elements that are open.
	depth int
	err   error
}

func (w *workbook) open(name string) *part {
	var content io.Reader = strings.NewReader("")
	p := &part{meter: w.Meter}
	if file := w.parts[name]; file != nil {
		var err error
		if content, err = file.Open(); err != nil {
			p.err = errNotAWorkbook
		}
	}
	p.allowance = &io.LimitedReader{R: content}
	p.decoder = xml.NewDecoder(p.allowance)
	p.decoder.CharsetReader = charset.NewReaderLabel
	return p
}

// next moves on by one token. It is false at the end, and after an error.
func (p *part) next() bool {
	if p.err != nil {
		return false
	}
	p.allowance.N = maxTokenBytes
	token, err := p.decoder.RawToken()
	p.token = token
	tokens := 1
	switch token := token.(type) {
	case xml.StartElement:
		p.depth++
		tokens += len(token.Attr)
	case xml.EndElement:
		p.depth--
	}
	_ = p.meter.Charge(PerXMLToken, tokens)
	p.err = p.meter.Charge(PerXMLByte, int(maxTokenBytes-p.allowance.N))
	if p.allowance.N == 0 || err != nil && (!errors.Is(err, io.EOF) || p.depth != 0) {
		p.err = cmp.Or(p.err, error(errNotAWorkbook))
	}
	return err == nil && p.err == nil
}

// nextWithin is [part.next] for as long as the element that was open at this depth lasts.
func (p *part) nextWithin(depth int) bool { return p.next() && p.depth >= depth }

func (p *part) opens(name string) bool {
	start, isStart := p.token.(xml.StartElement)
	return isStart && start.Name.Local == name
}

func (p *part) attribute(name string) string {
	start, _ := p.token.(xml.StartElement)
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// number is an attribute's value, or else the fallback where there is none.
func (p *part) number(name string, fallback int) int {
	text := p.attribute(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		p.err = errNotAWorkbook
	}
	return int(n)
}

// appendText reads the element that has just opened, to its end.
func (p *part) appendText(dst []byte) []byte {
	for depth := p.depth; p.nextWithin(depth); {
		if text, isText := p.token.(xml.CharData); isText {
			dst = append(dst, text...)
		}
	}
	return dst
}

// richText reads the string that has just opened, without its runs' fonts and its phonetic guides.
func (p *part) richText() string {
	var text []byte
	for depth := p.depth; p.nextWithin(depth); {
		if p.opens("t") {
			text = p.appendText(text)
		} else if p.opens("rPh") {
			p.appendText(nil)
		}
	}
	return withCodesUndone(string(text))
}

// withCodesUndone reads _x000D_ and the like, which stand for what XML cannot hold.
func withCodesUndone(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var plain []byte
	for text != "" {
		var units []uint16
		for unit, isCode := codeAtStart(text); isCode; unit, isCode = codeAtStart(text) {
			units, text = append(units, unit), text[codeLength:]
		}
		if units != nil {
			plain = append(plain, string(utf16.Decode(units))...)
		} else {
			plain, text = append(plain, text[0]), text[1:]
		}
	}
	return string(plain)
}

const codeLength = len("_x000D_")

func codeAtStart(text string) (unit uint16, isCode bool) {
	if len(text) < codeLength || !strings.HasPrefix(text, "_x") || text[codeLength-1] != '_' {
		return 0, false
	}
	n, err := strconv.ParseUint(text[len("_x"):codeLength-1], 16, 16)
	return uint16(n), err == nil
}
