package main

import (
	"os"
	"strconv"
	"strings"
	"unicode"
)

// standardInput is the file name that stands for it.
const standardInput = "-"

func openInput(path string) (*os.File, error) {
	if path == standardInput {
		return os.Stdin, nil
	}
	return os.Open(path)
}

func inputName(path string) string {
	if path == standardInput {
		return "standard input"
	}
	return escapeControls(path)
}

// escapeControls keeps text from a ledger from moving the cursor, forging a line or turning one around.
func escapeControls(text string) string {
	var escaped strings.Builder
	for _, c := range text {
		if unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}
