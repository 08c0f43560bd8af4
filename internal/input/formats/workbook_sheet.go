package formats

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/samekey/samekey/internal/base/fault"
)

var errLongSheet = fault.TooLarge.New(
	"The sheet has more than the limit (MaxSheetRows) of %d rows. Save it as CSV.", MaxSheetRows)

// sharedStrings holds, end to end, the texts that cells refer to by number.
type sharedStrings struct {
	text strings.Builder
	ends []uint32
}

func (w *workbook) readSharedStrings(name string) error {
	p := w.open(name)
	for p.next() {
		if p.opens("si") {
			w.shared.text.WriteString(p.richText())
			w.shared.ends = append(w.shared.ends, uint32(w.shared.text.Len()))
		}
	}
	return p.err
}

func (s *sharedStrings) at(number string) (text string, found bool) {
	i, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || i < 0 || i >= len(s.ends) {
		return "", false
	}
	var start uint32
	if i > 0 {
		start = s.ends[i-1]
	}
	return s.text.String()[start:s.ends[i]], true
}

func (w *workbook) rows(s sheet) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		p := w.open(s.part)
		for row := (Row{}); p.next(); {
			if !p.opens("row") {
				continue
			}
			row = Row{Number: p.number("r", row.Number+1), Cells: row.Cells[:0]}
			if w.readCells(p, &row); row.Number > MaxSheetRows && !row.blank() {
				p.err = errLongSheet
			}
			if p.err == nil && !yield(row, nil) {
				return
			}
		}
		if p.err != nil {
			yield(Row{}, p.err)
		}
	}
}

// readCells fills the row that has just opened, up to its last cell that holds anything.
func (w *workbook) readCells(p *part, row *Row) {
	column, size := 0, 0
	for depth := p.depth; p.nextWithin(depth); {
		if !p.opens("c") {
			continue
		}
		column = cmp.Or(columnOf(p.attribute("r")), column+1)
		text := w.readCell(p)
		if size += len(text); column > MaxColumns {
			p.err = errNotAWorkbook
		} else if text != "" && size <= w.RowBytes {
			row.Cells = append(row.Cells, make([]string, max(0, column-len(row.Cells)))...)
			row.Cells[column-1] = text
		}
	}
	if size > w.RowBytes {
		row.Cells, row.Flaw = nil, fmt.Errorf("is longer than the limit of %d bytes", w.RowBytes)
	}
	// One cell far to the right makes a long row, and one string may be in every cell.
	_ = w.Meter.Charge(PerCell, len(row.Cells))
	_ = w.Meter.Charge(PerByte, min(size, w.RowBytes))
}

// columnOf reads the letters of a reference such as AB12. It is 0 where there are none.
func columnOf(reference string) (column int) {
	for _, letter := range strings.ToUpper(strings.TrimPrefix(reference, "$")) {
		if letter < 'A' || letter > 'Z' || column > MaxColumns {
			break
		}
		column = column*26 + int(letter-'A') + 1
	}
	return column
}

// readCell gives what the cell that has just opened would be in a faithful CSV.
func (w *workbook) readCell(p *part) string {
	kind, style := p.attribute("t"), p.number("s", 0)
	var stored string
	for depth := p.depth; p.nextWithin(depth); {
		if p.opens("v") {
			stored = string(p.appendText(nil))
		} else if p.opens("is") {
			stored = p.richText()
		}
	}
	switch {
	case stored == "":
	case kind == "s":
		text, found := w.shared.at(stored)
		if !found {
			p.err = cmp.Or(p.err, error(errNotAWorkbook))
		}
		return text
	case kind == "b" && stored == "1":
		return "TRUE"
	case kind == "b" && stored == "0":
		return "FALSE"
	case kind == "" || kind == "n":
		return w.numberText(stored, style)
	}
	return stored
}
