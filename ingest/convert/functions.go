package convert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/itchyny/gojq"

	"github.com/samekey/samekey/ingest/formats"
	"github.com/samekey/samekey/reconcile"
	"github.com/samekey/samekey/reconcile/material"
)

// functions let a program read keys and money as the engine does. Others stand in for jq's own where
// one step of those can take many times the size of a text.
var functions = []gojq.CompilerOption{
	gojq.WithFunction("bare_key", 0, 0, bareKey),
	gojq.WithFunction("major_units_by", 3, 3, majorUnits),
	gojq.WithFunction("minor_units_by", 3, 3, minorUnits),
	gojq.WithFunction("get_may_send", 2, 2, getMaySend),
	gojq.WithFunction("salted_hash", 1, 1, saltedHash),
	gojq.WithFunction("before", 1, 1, cutting(func(before, _ string, _ bool) any { return before })),
	gojq.WithFunction("after", 1, 1, cutting(afterOrNull)),
	gojq.WithFunction("after_last", 1, 1, afterLast),
	gojq.WithFunction("from_base64", 0, 0, fromBase64),
	gojq.WithFunction("from_json", 0, 0, fromJSON),
	gojq.WithFunction("from_digits", 0, 0, fromDigits),
	gojq.WithFunction("from_uuid", 0, 0, fromUUID),
}

var (
	errNotText   = errors.New("expected a string")
	errNotNumber = errors.New("expected a number in a string")
)

// cutting makes a function of what lies on either side of a separator's first place. Null stays null.
func cutting(pick func(before, after string, found bool) any) func(any, []any) any {
	return func(value any, arguments []any) any {
		text, isText := value.(string)
		separator, _ := arguments[0].(string)
		switch {
		case value == nil:
			return nil
		case !isText || separator == "":
			return errNotText
		}
		return pick(strings.Cut(text, separator))
	}
}

func afterOrNull(_, after string, found bool) any {
	if !found {
		return nil
	}
	return after
}

// afterLast is the whole text where that has no separator.
func afterLast(value any, arguments []any) any {
	text, isText := value.(string)
	separator, _ := arguments[0].(string)
	if !isText {
		return errNotText
	}
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[i+len(separator):]
	}
	return text
}

// fromBase64 decodes bytes that hold a JSON object, so that it is compared and redacted as one. Any
// other value stays as it is.
func fromBase64(value any, _ []any) any {
	text, _ := value.(string)
	if !strings.HasPrefix(text, "eyJ") && !strings.HasPrefix(text, "ewo") && !strings.HasPrefix(text, "eyA") {
		return value
	}
	object, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if _, broken := membersOf(object); err != nil || broken != nil {
		return value
	}
	return string(object)
}

// fromJSON holds JSON in a string to the limits of an item.
func fromJSON(value any, _ []any) any {
	text, _ := value.(string)
	decoded, err := decode([]byte(text), nil)
	if err != nil {
		return err
	}
	return decoded
}

// fromDigits reads a number in a string, and keeps it as it was written.
func fromDigits(value any, _ []any) any {
	text, _ := value.(string)
	if text = strings.TrimSpace(text); len(text) > maxNumberBytes {
		return errNotNumber
	}
	if number := jsontext.Value(text); number.Kind() != '0' || !number.IsValid() {
		return errNotNumber
	}
	return json.Number(text)
}

// fromUUID writes sixteen bytes in base64 as a UUID. It gives null for anything else.
func fromUUID(value any, _ []any) any {
	text, _ := value.(string)
	raw, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(raw) != len(uuid.UUID{}) {
		return nil
	}
	return uuid.UUID(raw).String()
}

// bareKey takes off the quotation marks that a header may put around a key.
func bareKey(value any, _ []any) any {
	if key, isText := value.(string); isText {
		return reconcile.BareKey(key)
	}
	return value
}

// getMaySend takes a path, and then its status and $gets.
func getMaySend(value any, arguments []any) any {
	path, _ := value.(string)
	status, _ := strconv.Atoi(fmt.Sprint(arguments[0]))
	rules, _ := arguments[1].([]any)
	said := make([]reconcile.Operation, len(rules))
	for i, rule := range rules {
		said[i].Match, _ = memberOf(rule, "match").(string)
		said[i].Writes = memberOf(rule, "writes") == true
		said[i].Reads = !said[i].Writes
	}
	const longestPath = 1024
	return len(path) <= longestPath && reconcile.GetMaySend(said, path, status)
}

func saltedHash(value any, arguments []any) any {
	text, isText := value.(string)
	salt, _ := arguments[0].(string)
	if !isText {
		return errNotText
	}
	return keyedHash([]byte(salt), text)
}

func keyedHash(key []byte, text string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// countingOf takes a currency, the receiver that counts in it and $decimals.
func countingOf(arguments []any) (counting reconcile.Profile, currency string) {
	currency, _ = arguments[0].(string)
	currency = strings.ToUpper(currency)
	receiver, _ := arguments[1].(string)
	if digits, differs := memberOf(memberOf(arguments[2], receiver), currency).(int); differs {
		counting.Decimals = map[string]int{currency: digits}
	}
	return counting, currency
}

// minorUnits is the reverse of majorUnits.
func minorUnits(amount any, arguments []any) any {
	counting, currency := countingOf(arguments)
	text, _ := amount.(string)
	units, err := counting.InMinorUnits(reconcile.Money{Amount: text, Currency: currency})
	if err != nil {
		return nil
	}
	return int(units)
}

// majorUnits takes an amount in minor units. It gives null for what is no amount.
func majorUnits(amount any, arguments []any) any {
	if amount == nil {
		return nil
	}
	counting, currency := countingOf(arguments)
	if money := counting.InMajorUnits(material.Parse(string(JSON(amount)), "").Text(), currency); money.Amount != "" {
		return money.Amount
	}
	return nil
}

// A Setting is what a program may know besides its item.
type Setting struct {
	Config reconcile.Config
	// Receiver is the one that the source is bound to, or that the command names.
	Receiver string
	// Meter is set for a request or an upload, whose items together may take only so much work.
	Meter *formats.Meter
	// RedactionKey keeps a short secret from being guessed by its hash. No program is shown it.
	RedactionKey []byte
}

var variableNames = gojq.WithVariables([]string{"$receiver", "$hosts", "$key_headers", "$decimals", "$gets", "$salt"})

// variables has the source's receiver, the receiver at each known host, each receiver's header,
// the currencies that each counts in its own way, the routes that are said to read or to write, and a salt.
func (s Setting) variables() []any {
	var receiver any
	if s.Receiver != "" {
		receiver = s.Receiver
	}
	hosts, headers, decimals := map[string]any{}, map[string]any{}, map[string]any{}
	add := func(name string) {
		profile := s.Config.Profile(name)
		for _, host := range profile.Hosts {
			hosts[strings.ToLower(host)] = name
		}
		if profile.Key.Header != "" {
			headers[name] = strings.ToLower(profile.Key.Header)
		}
		own := map[string]any{}
		for code, digits := range profile.Decimals {
			own[code] = digits
		}
		decimals[name] = own
	}
	for _, name := range s.Config.BuiltInNames() {
		add(name)
	}
	// A configured receiver takes its hosts from a built-in one, and the source's own from any other.
	for _, name := range slices.Sorted(maps.Keys(s.Config.Receivers)) {
		add(name)
	}
	add(s.Receiver)
	if s.Receiver != "" {
		// A provider's program knows the source's receiver only by the name of its profile.
		decimals[s.Config.Profile(s.Receiver).Name] = decimals[s.Receiver]
	}
	return []any{receiver, hosts, headers, decimals, s.gets(), keyedHash(s.RedactionKey, "the salt of a GET")}
}

// gets has those that write first: where the receiver is not known yet, a line is kept for the engine to judge.
func (s Setting) gets() []any {
	var writes, reads []any
	for _, name := range slices.Sorted(maps.Keys(s.Config.Receivers)) {
		for _, o := range s.Config.Profile(name).Operations {
			switch rule := (map[string]any{"match": o.Match, "writes": o.Writes}); {
			case s.Receiver != "" && s.Receiver != name:
			case o.Writes:
				writes = append(writes, rule)
			case o.Reads:
				reads = append(reads, rule)
			}
		}
	}
	return append(writes, reads...)
}
