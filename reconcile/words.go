package reconcile

import "strings"

// printable makes text from a body fit for a page and a database.
func printable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// maxQuoted is how many characters of a value a sentence quotes.
const maxQuoted = 60

func shorten(s string) string {
	count := 0
	for i := range s {
		if count++; count > maxQuoted {
			return s[:i] + "…"
		}
	}
	return s
}
