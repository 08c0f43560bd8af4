package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/samekey/samekey/reconcile"
)

// explanations go above the settings of a printed profile.
var explanations = map[string]string{
	"hosts":           "A log's or a trace's requests to these hosts are this receiver's.",
	"key":             "Where the key goes. One that is unpromised need not be honoured.",
	"account_header":  "Keys are kept apart for each account.",
	"checks_material": "Other content under a used key is refused.",
	"stores_errors":   "A 5xx is stored, and given back for each retry.",
	"retention":       "How long a key is honoured.",
	"result_from":     "Where an answer has its result's id, its state and its error code, the likeliest path first.",
	"state_when":      "These tell apart two states that have one word.",
	"failure_from":    "More paths of an error code, which are not read in a 2xx.",
	"alias_from":      "Other ids by which the result may be refunded.",
	"livemode_from":   "This is false in test mode.",
	"result_header":   "The header that has the result's id, where the body does not.",
	"needs_body":      "A 2xx whose body cannot be read has an unknown outcome.",
	"conflict":        `The answers that mean "key already used", or "already done".`,
	"in_flight":       `The answers that mean "still running".`,
	"rejected":        `The answers that mean "refused", whatever their status.`,
	"kinds":           "Kinds of object, by their id's prefix or else by route. One with neither takes the rest.",
	"objects":         "The prefixes of objects that one request makes together, outermost first.",
	"reversals":       "Calls that undo a result. If partial, one may name a sum; if deferred, it is only acknowledged.",
	"takes_forms":     "A body with no content type is a form.",
	"ignore":          "These are never compared.",
	"redact":          "These are never stored.",
	"minor_units":     "Amounts are in cents or the like.",
	"decimals":        "Where it counts them otherwise than ISO 4217.",
	"direction":       "Which way money goes, where kind and route do not say: in, out or none.",
	"debit_from":      `A request that says "debit" here takes money in, as one with a negative amount does.`,
	"paid_with":       "Two payments of one event and customer that differ only here are a duplicate.",
	"operations":      "What differs by route. For each setting, the first match that has it applies.",
}

// Print writes a built-in profile as the settings that make it out of the generic one, for a receiver of some name.
func Print(name string, p reconcile.Profile) (string, error) {
	if p.RetentionAssumed {
		p.Retention = 0 // to write a figure is to vouch for it
	}
	described := asSettings(reflect.ValueOf(p), reflect.TypeFor[receiver]())
	described.Style = 0
	for pair := range slices.Chunk(described.Content, 2) {
		pair[0].HeadComment = explanations[pair[0].Value]
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string]any{"receivers": map[string]any{name: described}})
	return text.String(), err
}

// writtenIfEmpty are the settings that would otherwise be the generic profile's.
var writtenIfEmpty = []string{"result_from", "state_from", "error_from", "failure_from", "conflict", "in_flight"}

// asSettings writes a value of the engine's as the type that reads it. The two have the same names for their fields.
func asSettings(value reflect.Value, readBy reflect.Type) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	for _, field := range reflect.VisibleFields(readBy) {
		name, part := field.Tag.Get("yaml"), value.FieldByName(field.Name)
		needed := readBy == reflect.TypeFor[receiver]() && slices.Contains(writtenIfEmpty, name)
		if field.Anonymous || !part.IsValid() || part.IsZero() && !needed {
			continue
		}
		node.Content = append(node.Content, asWord(name), asValue(part, field.Type))
	}
	if readBy == reflect.TypeFor[objectKind]() {
		node.Style = 0 // its states would not fit on a line
	}
	return node
}

func asValue(value reflect.Value, readBy reflect.Type) *yaml.Node {
	switch v := value.Interface().(type) {
	case time.Duration:
		return asWord(Period(v))
	case reconcile.KeyPlace:
		if v.None {
			return asWord("none")
		}
		return asSettings(value, readBy.Elem())
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	if value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct {
		for _, item := range value.Seq2() {
			node.Content = append(node.Content, asSettings(item, readBy.Elem()))
		}
		return node
	}
	_ = node.Encode(value.Interface()) // texts, numbers and lists of them cannot fail
	if node.Kind != yaml.ScalarNode {
		node.Style = yaml.FlowStyle
	}
	return node
}

func asWord(word string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: word} }

// Period writes a duration as the configuration does.
func Period(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d == reconcile.NoExpiry:
		return "forever"
	case d > day && d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}
