package ingest_test

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/base/fault"
)

func TestAWorkbooksCellIsWhatAFaithfulCSVWouldHold(t *testing.T) {
	t.Parallel()
	const (
		shared = `<si><r><rPr><b/></rPr><t>or</t></r><r><t>der</t></r><rPh><t>guide</t></rPh></si>`
		styles = `<numFmts><numFmt numFmtId="164" formatCode="00000"/>
			<numFmt numFmtId="165" formatCode="[$-407]dd\.mm\.yyyy\ hh:mm;@"/>
			<numFmt numFmtId="166" formatCode="0.0 &quot;days&quot;;[Red]0"/>
			<numFmt numFmtId="167" formatCode="&quot;0&quot;0"/><numFmt numFmtId="168" formatCode="yyyymmdd"/></numFmts>
			<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
			<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="14"/>
			<xf numFmtId="167"/><xf numFmtId="168"/></cellXfs>`
	)
	for cell, want := range map[string]string{
		`<c t="s"><v>2</v></c>`: "order",
		`<x:c t="inlineStr"><x:is><x:t>a_x000D_b_x005F_x0041_&amp;</x:t></x:is></x:c>`: "a\rb_x0041_&",
		`<c t="str"><f>A1</f><v>007</v></c>`:                                           "007",
		`<c t="b"><v>1</v></c>`:                                                        "TRUE",
		`<c><v>1.5E3</v></c>`:                                                          "1500",
		`<c s="1"><v>123</v></c>`:                                                      "00123",
		`<c s="2"><v>46357.5</v></c>`:                                                  "2026-12-01 12:00:00",
		`<c s="2"><v>46357</v></c>`:                                                    "2026-12-01 00:00:00",
		`<c s="3"><v>46357</v></c>`:                                                    "46357",
		`<c s="4"><v>46357</v></c>`:                                                    "2026-12-01",
		`<c s="5"><v>123</v></c>`:                                                      "0123",
		`<c s="6"><v>46357</v></c>`:                                                    "46357",
		`<c s="99"><v>46357</v></c>`:                                                   "46357",
		`<c r="A2" s="1"/>`:                                                            "",
	} {
		row := `<row>` + cell + `<c r="B2"><v>1796119200</v></c></row>`
		got, err := readFile("", packedBook(shared, styles, row), toMessageHop)
		if err != nil || len(got.Records) != 1 || got.Records[0].Key != want {
			t.Errorf("%s: got %s %v, want %q", cell, gist(got), err, want)
		}
	}
}

func TestADamagedSheetIsNamedAfterTheRowsBeforeIt(t *testing.T) {
	t.Parallel()
	const good = `<row r="7"><c><v>1</v></c><c><v>soon</v></c></row>`
	for rows, code := range map[string]fault.Code{
		`<row><c t="s"><v>9</v></c></row>`:         fault.Unreadable,
		`<row><c r="ZZZZZZZZ1"><v>1</v></c></row>`: fault.Unreadable,
		`<row><c><v>1`:                          fault.Unreadable,
		`<row r="200001"><c><v>1</v></c></row>`: fault.TooLarge,
	} {
		got, err := readFile("", packedBook("", "", good+rows), toMessageHop)
		if !code.Is(err) || len(got.Rejected) == 0 || got.Rejected[0].Row != 7 {
			t.Errorf("%s: %v, %+v", rows, err, got.Rejected)
		}
	}
}

// repeatingBook has a row that repeats a string of a megabyte, and then a good row.
func repeatingBook(times int) string {
	rows := "<row>" + strings.Repeat(`<c t="s"><v>2</v></c>`, times) + "</row>" +
		"<row><c><v>1</v></c><c><v>1796119200</v></c></row>"
	return packedBook("<si><t>"+filled("a", 1e6)+"</t></si>", "", rows)
}

func TestARowThatRepeatsALongStringIsRejectedAlone(t *testing.T) {
	t.Parallel()
	got, err := readFile("", repeatingBook(2), toMessageHop)
	const want = "attempt caller messagehop 1; The record is longer than the limit (MaxRecordBytes) of 1048576 bytes."
	if err != nil || gist(got) != want {
		t.Errorf("%.200s, %v", gist(got), err)
	}
}

func TestAPictureDoesNotKeepAWorkbookFromBeingUploaded(t *testing.T) {
	t.Parallel()
	parts := bookParts("", "", "<row><c><v>1</v></c><c><v>1796119200</v></c></row>")
	parts["xl/media/image1.bmp"] = "BM" + filled("\x00", 2<<20)
	if got := (hostileInput{}).read(zipped(parts)); got != "1 records" {
		t.Error(got)
	}
}

func TestARowThatWouldTakeGigabytesRefusesItsWorkbook(t *testing.T) {
	t.Parallel()
	if _, err := readFile("", repeatingBook(16_000), toMessageHop); !fault.TooLarge.Is(err) {
		t.Error(err)
	}
}
