package export

import (
	"errors"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/cases"
)

// MaxSheetRows bounds the memory of a workbook, which unlike the other formats is built whole.
const MaxSheetRows = 100_000

const (
	sheetName = "Cases"
	// textFormat is Excel's number format "@", under which a cell stays text even when edited.
	textFormat = 49
)

type sheet struct {
	out       io.Writer
	file      *excelize.File
	stream    *excelize.StreamWriter
	textStyle int
	rows      int
	totals    cases.Totals
}

func newSheet(w io.Writer) (*sheet, error) {
	s := &sheet{out: w, file: excelize.NewFile()}
	if err := s.start(); err != nil {
		return nil, errors.Join(err, s.file.Close())
	}
	return s, nil
}

func (s *sheet) start() error {
	bold, err := s.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	if s.textStyle, err = s.file.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	if err := s.file.SetSheetName(s.file.GetSheetName(0), sheetName); err != nil {
		return err
	}
	if s.stream, err = s.file.NewStreamWriter(sheetName); err != nil {
		return err
	}
	header := make([]any, len(columns))
	for i, column := range columns {
		header[i] = excelize.Cell{StyleID: bold, Value: column.name}
		err = errors.Join(err, s.stream.SetColWidth(i+1, i+1, column.width))
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return errors.Join(err, s.stream.SetPanes(frozen), s.stream.SetRow("A1", header))
}

func (s *sheet) Add(row Row) error {
	if s.rows++; s.rows > MaxSheetRows {
		return fault.TooLarge.New("A workbook holds at most %d rows. Choose a shorter period, or CSV.", MaxSheetRows)
	}
	if !row.Again {
		s.totals.Add(row.Case)
	}
	cells := make([]any, len(columns))
	for i, column := range columns {
		if text := column.value(row); text != "" {
			cells[i] = excelize.Cell{StyleID: s.textStyle, Value: text}
		}
	}
	first, err := excelize.CoordinatesToCellName(1, s.rows+1)
	if err != nil {
		return err
	}
	return s.stream.SetRow(first, cells)
}

func (s *sheet) Finish() error {
	if err := s.stream.Flush(); err != nil {
		return err
	}
	if err := s.addTotals(); err != nil {
		return err
	}
	return s.file.Write(s.out)
}

// addTotals gives the money of the cases a sheet of its own, in numbers that a spreadsheet can add up.
func (s *sheet) addTotals() error {
	const name, width = "Money", 14
	totals := s.totals.List()
	if len(totals) == 0 {
		return nil
	}
	header := []string{"month", "currency", "excess", "returned", "owed", "overpaid", "recovered"}
	_, err := s.file.NewSheet(name)
	err = errors.Join(err, s.file.SetColWidth(name, "A", "G", width), s.file.SetSheetRow(name, "A1", &header))
	for i, total := range totals {
		row := []any{total.Month, total.Currency}
		for _, amount := range []string{total.Excess, total.Returned, total.Owed, total.Overpaid, total.Recovered} {
			number, errNumber := strconv.ParseFloat(amount, 64)
			row, err = append(row, number), errors.Join(err, errNumber)
		}
		err = errors.Join(err, s.file.SetSheetRow(name, "A"+strconv.Itoa(i+2), &row))
	}
	return err
}

func (s *sheet) Close() { _ = s.file.Close() }
