package cases

import (
	"regexp"
	"strings"

	"github.com/samekey/samekey/reconcile/material"
)

// longestOrder is more than any number that a customer would read out.
const longestOrder = 40

var (
	orderField = regexp.MustCompile(`(?i)/order([_/-]?(number|no|nr|id|ref|reference|name))?$`)
	// Machines' ids are UUIDs, hashes and ULIDs.
	machinesID = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}|[0-9a-z]{24}`)
)

// IsReadable reports whether an id is one that a person could know, and not only a machine.
func IsReadable(id string) bool {
	return id != "" && len(id) <= longestOrder && !machinesID.MatchString(id) && !material.IsMasked(id)
}

// OrderNumber is the one that the case's request gives. It is empty where the request has none, or several.
func OrderNumber(c *Case) (number string) {
	for pointer, value := range material.Parse(string(c.Incoming.Material), c.Incoming.ContentType).Leaves() {
		text := value.Text()
		if !strings.ContainsAny(text, "0123456789") || !orderField.MatchString(pointer) || !IsReadable(text) {
			continue
		}
		if number != "" && number != text {
			return ""
		}
		number = text
	}
	return number
}
