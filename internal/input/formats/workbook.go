package formats

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/samekey/samekey/internal/base/fault"
)

// A workbook's archive and its shared strings are held in memory. Its sheets are streamed.
const (
	MaxWorkbookBytes = 256 << 20
	MaxSheetRows     = 200_000
	// maxParts bounds the files in the archive, and so the sheets.
	maxParts = 10_000
)

// A SeveralSheetsError says that more than one sheet could be the one meant.
type SeveralSheetsError struct{ Names []string }

func (e *SeveralSheetsError) Error() string {
	return fmt.Sprintf("The workbook has several sheets with records: %s.", strings.Join(e.Names, ", "))
}

var (
	errNotAWorkbook = fault.Unreadable.New(
		"This is a zip archive but not a sound xlsx workbook. Unpack it, or save it again as xlsx or CSV.")
	errLargeWorkbook = fault.TooLarge.New(
		"The workbook unpacks to more than the limit (MaxWorkbookBytes) of %d bytes. Save it as CSV.", MaxWorkbookBytes)
)

// A workbook is read token by token. A spreadsheet library builds whole parts and rows before
// anything can be counted, so that a few kilobytes can take it gigabytes.
type workbook struct {
	Options
	// parts is keyed by names in lower case.
	parts    map[string]*zip.File
	sheets   []sheet
	shared   sharedStrings
	styles   []numberStyle
	from1904 bool
}

type sheet struct{ name, part string }

func openWorkbook(r io.Reader, o Options) (table *Table, err error) {
	book := &workbook{Options: o}
	if err := book.load(r); err != nil {
		return nil, err
	}
	sheets, err := book.sheetsToTry()
	if err != nil {
		return nil, err
	}
	var best candidate
	var withRecords []string
	for i, s := range sheets {
		c := findHeader(book.rows(s), o.Known)
		if c.known >= 2 && len(c.sample) > 0 {
			withRecords = append(withRecords, s.name)
		}
		if i == 0 || c.betterThan(best) {
			best, table = c, c.table(book.rows(s), o.Meter)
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

func (w *workbook) sheetsToTry() ([]sheet, error) {
	if w.Sheet == "" {
		return w.sheets, nil
	}
	var names []string
	for _, s := range w.sheets {
		if s.name == w.Sheet {
			return []sheet{s}, nil
		}
		names = append(names, s.name)
	}
	return nil, fault.Unreadable.New("The workbook has no sheet %q. It has: %s.", w.Sheet, strings.Join(names, ", "))
}

func (w *workbook) load(r io.Reader) error {
	if err := w.openArchive(r); err != nil {
		return err
	}
	ofArchive, err := w.relationsOf("")
	if err != nil {
		return err
	}
	main := ofArchive.partOf("officeDocument", "xl/workbook.xml")
	ofBook, err := w.relationsOf(main)
	if err != nil {
		return err
	}
	if err := w.readSheetList(main, ofBook); err != nil {
		return err
	}
	if err := w.readStyles(ofBook.partOf("styles", "xl/styles.xml")); err != nil {
		return err
	}
	return w.readSharedStrings(ofBook.partOf("sharedStrings", "xl/sharedStrings.xml"))
}

func (w *workbook) openArchive(r io.Reader) error {
	const directoryEntry = "PK\x01\x02"
	packed, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes+1))
	switch {
	case err != nil:
		return err
	case len(packed) > MaxWorkbookBytes:
		return errLargeWorkbook
	case bytes.Count(packed, []byte(directoryEntry)) > maxParts:
		return errNotAWorkbook
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return errNotAWorkbook
	}
	w.parts = map[string]*zip.File{}
	room := uint64(MaxWorkbookBytes)
	for _, file := range archive.File {
		// The archive's reader holds each file to the size that it declares.
		if file.UncompressedSize64 > room {
			return errLargeWorkbook
		}
		room -= file.UncompressedSize64
		w.parts[partName(file.Name)] = file
	}
	return nil
}

func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// relations lead from one part to others, by id and by the last word of their type.
type relations struct{ byID, byKind map[string]string }

func (r relations) partOf(kind, usual string) string {
	if name, found := r.byKind[kind]; found {
		return name
	}
	return partName(usual)
}

func (w *workbook) relationsOf(name string) (relations, error) {
	found := relations{byID: map[string]string{}, byKind: map[string]string{}}
	folder, base := path.Split(name)
	p := w.open(partName(folder + "_rels/" + base + ".rels"))
	for p.next() {
		if !p.opens("Relationship") {
			continue
		}
		target := p.attribute("Target")
		if !strings.HasPrefix(target, "/") {
			target = folder + target
		}
		if len(found.byID)+len(found.byKind) > 2*maxParts || len(target) > maxLabelBytes {
			return found, errNotAWorkbook
		}
		found.byID[p.attribute("Id")] = partName(target)
		found.byKind[path.Base(p.attribute("Type"))] = partName(target)
	}
	return found, p.err
}

// maxLabelBytes is far more than the name of a part or of a sheet takes.
const maxLabelBytes = 4 << 10

func (w *workbook) readSheetList(name string, related relations) error {
	p, taken := w.open(name), map[string]bool{}
	for p.next() {
		if p.opens("workbookPr") {
			w.from1904 = slices.Contains([]string{"1", "true"}, p.attribute("date1904"))
		}
		if !p.opens("sheet") {
			continue
		}
		s := sheet{name: p.attribute("name"), part: related.byID[p.attribute("id")]}
		// A part that served many sheets would be read as often.
		if taken[s.part] || len(s.name) > maxLabelBytes {
			return errNotAWorkbook
		}
		if w.parts[s.part] != nil {
			w.sheets, taken[s.part] = append(w.sheets, s), true
		}
	}
	return p.err
}
