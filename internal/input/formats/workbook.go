package formats

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/samekey/samekey/internal/base/fault"
)

// A workbook cannot be streamed, so these bound the memory and time that one can take.
const (
	MaxWorkbookBytes = 256 << 20
	MaxSheetRows     = 200_000
)

// A SeveralSheetsError says that more than one sheet could be the one meant.
type SeveralSheetsError struct{ Names []string }

func (e *SeveralSheetsError) Error() string {
	return fmt.Sprintf("The workbook has several sheets with records: %s.", strings.Join(e.Names, ", "))
}

var errNotAWorkbook = fault.Unreadable.New("This is a zip archive but not a sound xlsx workbook. Unpack it, or save it again as xlsx or CSV.")

type workbook struct {
	// Embedded, its hundreds of methods would be compiled again for each type here.
	file     *excelize.File
	from1904 bool
}

func openWorkbook(r io.Reader, o Options) (table *Table, err error) {
	book, err := loadWorkbook(r)
	if err != nil {
		return nil, err
	}
	sheets := book.file.GetSheetList()
	if o.Sheet != "" {
		if !slices.Contains(sheets, o.Sheet) {
			return nil, fault.Unreadable.New("The workbook has no sheet %q. It has: %s.", o.Sheet, strings.Join(sheets, ", "))
		}
		sheets = []string{o.Sheet}
	}
	var best candidate
	var withRecords []string
	for i, sheet := range sheets {
		c := findHeader(book.rows(sheet), o.Known)
		if c.known >= 2 && len(c.sample) > 0 {
			withRecords = append(withRecords, sheet)
		}
		if i == 0 || c.betterThan(best) {
			best, table = c, c.table(book.rows(sheet))
		}
	}
	switch {
	case table == nil:
		return nil, errNotAWorkbook
	case len(withRecords) > 1:
		return nil, &SeveralSheetsError{withRecords}
	}
	return table, nil
}

func loadWorkbook(r io.Reader) (book workbook, err error) {
	packed, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes+1))
	if err != nil {
		return book, err
	}
	err = guarded(func() (err error) {
		// With both limits equal nothing is unpacked to disk, where secrets would lie unredacted.
		limits := excelize.Options{UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: MaxWorkbookBytes}
		if book.file, err = excelize.OpenReader(bytes.NewReader(packed), limits); err != nil {
			return err
		}
		properties, err := book.file.GetWorkbookProps()
		book.from1904 = properties.Date1904 != nil && *properties.Date1904
		return err
	})
	switch {
	case len(packed) > MaxWorkbookBytes || err != nil && strings.Contains(err.Error(), "unzip size exceeds"):
		return book, fault.TooLarge.New("The workbook unpacks to more than the limit (MaxWorkbookBytes) of %d bytes. Save it as CSV.", MaxWorkbookBytes)
	case err != nil:
		return book, errNotAWorkbook
	}
	return book, nil
}

// guarded turns the library's panic on a damaged workbook into an error.
func guarded(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errNotAWorkbook
		}
	}()
	return read()
}

func (w workbook) rows(sheet string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		cursor := sheetCursor{workbook: w, sheet: sheet}
		for more := true; more; {
			if guarded(cursor.next) != nil {
				yield(Row{}, errNotAWorkbook)
				return
			}
			if cursor.row.Number > MaxSheetRows && !cursor.row.blank() {
				yield(Row{}, fault.TooLarge.New("The sheet has more than the limit (MaxSheetRows) of %d rows. Save it as CSV.", MaxSheetRows))
				return
			}
			more = !cursor.done && yield(cursor.row, nil)
		}
	}
}

// A sheetCursor reads each cell both as stored and as shown. Only the two together tell a date
// from a number, and 00123 from 123.
type sheetCursor struct {
	workbook
	sheet         string
	stored, shown *excelize.Rows
	row           Row
	done          bool
}

func (c *sheetCursor) next() (err error) {
	if c.stored == nil {
		if c.stored, err = c.file.Rows(c.sheet); err != nil {
			return err
		}
		if c.shown, err = c.file.Rows(c.sheet); err != nil {
			return err
		}
	}
	if c.done = !c.stored.Next() || !c.shown.Next() || c.row.Number > excelize.TotalRows; c.done {
		c.row = Row{}
		return c.stored.Error()
	}
	cells, err := c.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return err
	}
	shown, err := c.shown.Columns()
	for i := range min(len(cells), len(shown)) {
		cells[i] = c.cellText(cells[i], shown[i])
	}
	c.row = Row{Cells: cells, Number: c.row.Number + 1}
	return err
}

var (
	zeroPadded  = regexp.MustCompile(`^0\d+$`)
	shownAsDate = regexp.MustCompile(`(?i)\d:\d\d|\d[-/.]\d\d?[-/.]\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
)

// cellText is what the cell would be in a faithful CSV.
func (w workbook) cellText(stored, shown string) string {
	const exactBelow = 1e15 // a spreadsheet keeps 15 digits
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case stored == shown || err != nil:
		return stored
	case shown == "TRUE" || shown == "FALSE" || zeroPadded.MatchString(shown):
		return shown
	case math.Abs(number) >= exactBelow:
		return strconv.FormatFloat(number, 'E', -1, 64)
	case shownAsDate.MatchString(shown) && number >= 1 && number < 100_000:
		return w.dateText(number, strings.Contains(shown, ":"))
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// dateText keeps the milliseconds, which the library's own conversion rounds away.
func (w workbook) dateText(days float64, showsTime bool) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	t := epoch.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Millisecond)
	if !showsTime && days == math.Trunc(days) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime + ".999")
}
