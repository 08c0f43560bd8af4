package reconcile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Route is an operation with its ids taken out, such as "POST /v1/customers/{id}/messages". A match
// of the profile's names it, unless that has a * in it. Otherwise whatever looks like an id goes.
func (p Profile) Route(operation string) string { return p.RouteFor(operation, "") }

// RouteFor is [Profile.Route] for a request whose subject is known, and so is an id wherever it stands.
func (p Profile) RouteFor(operation, subject string) string {
	method, path := splitOperation(operation)
	named := p.operation(operation, func(o *Operation) bool { return !strings.Contains(o.Match, "*") })
	if named.Match != "" {
		_, path = splitOperation(named.Match)
		return strings.TrimSpace(method + " " + path)
	}
	if !strings.Contains(path, "/") {
		return operation
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		name, extension := splitExtension(segment)
		isHost := i == 2 && segments[1] == ""
		isSubject := subject != "" && strings.EqualFold(name, subject)
		if !isHost && (isSubject || looksLikeID(name) || namesSomeone(method, segments, i)) {
			segments[i] = "{id}" + extension
		}
	}
	return strings.TrimSpace(method + " " + strings.Join(segments, "/"))
}

// RetentionOf is how long the receiver honours the key of an operation.
func (p Profile) RetentionOf(operation string) time.Duration { return p.retentionOf(operation) }

func (p *Profile) retentionOf(operation string) time.Duration {
	if o := p.operation(operation, func(o *Operation) bool { return o.Retention != 0 }); o.Retention != 0 {
		return o.Retention
	}
	return p.Retention
}

// RetentionKnown reports whether [Profile.RetentionOf] is a figure that someone gave, and no assumption.
func (p Profile) RetentionKnown(operation string) bool {
	ownRetention := p.operation(operation, func(o *Operation) bool { return o.Retention != 0 }).Retention
	return !p.RetentionAssumed || ownRetention != 0
}

// LookupOf is where the keys of an operation are looked up, or empty if they cannot be.
func (p Profile) LookupOf(operation string) string {
	return cmp.Or(p.operation(operation, func(o *Operation) bool { return o.Lookup != "" }).Lookup, p.Lookup)
}

// AnyLookup is where some keys are looked up, or empty if none can be.
func (p Profile) AnyLookup() string {
	lookup := p.Lookup
	for _, o := range p.Operations {
		lookup = cmp.Or(lookup, o.Lookup)
	}
	return lookup
}

var noSettings Operation

// operation returns the first match that has some setting, or one that has none.
func (p *Profile) operation(operation string, has func(*Operation) bool) *Operation {
	for i := range p.Operations {
		if o := &p.Operations[i]; has(o) {
			if _, matches := matchRoute(o.Match, operation); matches {
				return o
			}
		}
	}
	return &noSettings
}

// splitOperation drops a query. An operation that is only a name, such as "SendMessage", has no method.
func splitOperation(operation string) (method, path string) {
	method, path, spaced := strings.Cut(operation, " ")
	if !spaced || !strings.Contains(path, "/") {
		method, path = "", operation
	}
	path, _, _ = strings.Cut(path, "?")
	return method, path
}

// matchRoute also returns the last segment that stood for a {name}.
func matchRoute(pattern, operation string) (id string, matches bool) {
	wantMethod, want := splitOperation(pattern)
	method, path := splitOperation(operation)
	if wantMethod != "" && !strings.EqualFold(wantMethod, method) {
		return "", false
	}
	if _, address, whole := strings.Cut(path, "://"); whole && strings.HasPrefix(want, "/") {
		_, path, _ = strings.Cut(address, "/")
	}
	return matchSegments(strings.Trim(want, "/"), strings.Trim(path, "/"))
}

func matchSegments(pattern, path string) (id string, matches bool) {
	for pattern != "" {
		want, patternRest, _ := strings.Cut(pattern, "/")
		got, pathRest, _ := strings.Cut(path, "/")
		switch {
		case want == "**":
			if later, matches := matchSegments(patternRest, path); matches && later != "" {
				return later, true
			} else if matches || path == "" {
				return id, matches
			}
			path = pathRest
			continue
		case got == "":
			return "", false
		case strings.HasPrefix(want, "{"):
			_, suffix, _ := strings.Cut(want, "}")
			if id, matches = strings.CutSuffix(got, suffix); !matches {
				return "", false
			}
		case want != "*" && want != got:
			return "", false
		}
		pattern, path = patternRest, pathRest
	}
	return id, path == ""
}

func splitExtension(segment string) (name, extension string) {
	for _, extension := range []string{".json", ".xml"} {
		if name, found := strings.CutSuffix(segment, extension); found {
			return name, extension
		}
	}
	return segment, ""
}

var (
	// A version (v2, v1beta1, 2026-04) or a word with a digit or two (oauth2, 3ds, s3) is part of a route.
	routeWord = regexp.MustCompile(`^(v\d{1,3}([a-z]+\d?|\.\d+)?|20\d\d-\d\d(-\d\d)?|\d\.\d|\d[a-z]{2}\d?|[a-z]{1,2}\d|oauth\d|sha\d+|ipv\d|base64|utf8)$`)
	// Ids such as cus_NffrFeUfNVxHib need not have a digit.
	prefixedID = regexp.MustCompile(`^[a-z]{2,8}_[A-Za-z]{8,}$`)
)

func looksLikeID(segment string) bool {
	switch {
	case routeWord.MatchString(segment), strings.HasPrefix(segment, "{"):
		return false
	case prefixedID.MatchString(segment):
		return strings.ContainsFunc(segment, unicode.IsUpper)
	case len(segment) >= 16 && segment == strings.ToUpper(segment) && !strings.Contains(segment, "_"):
		return true
	}
	return strings.ContainsAny(segment, "0123456789@%")
}

var (
	listsOfPeople = []string{
		"accounts", "clients", "contacts", "customers", "employees", "members", "patients", "people", "profiles",
		"subscribers", "users",
	}
	namesOfNobody = []string{"", "me", "self", "current", "all", "batch", "bulk", "import", "search"}
)

// namesSomeone reports whether a segment is in the place of a username, which looks like any word.
// At the end of a POST's path it is more often a verb, as in /users/login.
func namesSomeone(method string, segments []string, i int) bool {
	if i == 0 || !slices.Contains(listsOfPeople, strings.ToLower(segments[i-1])) {
		return false
	}
	name, _ := splitExtension(segments[i])
	if slices.Contains(namesOfNobody, name) || strings.HasPrefix(name, "{") || routeWord.MatchString(name) {
		return false
	}
	last := strings.Join(segments[i+1:], "") == ""
	return !last || method != "" && !strings.EqualFold(method, "POST")
}

func (r *Record) hasMethod(methods ...string) bool {
	method, _, _ := strings.Cut(r.Operation, " ")
	return slices.Contains(methods, method)
}

// isRead is true of an attempt that changes nothing.
func (p *Profile) isRead(r *Record) bool {
	said := p.saidOfReads(r.Operation)
	return r.isAttempt() && (said.Reads || r.hasMethod("HEAD", "OPTIONS") || r.hasMethod("GET") && !said.Writes)
}

// Reads reports whether an operation is said to change nothing, whatever its method.
func (p *Profile) Reads(operation string) bool { return p.saidOfReads(operation).Reads }

// GetMaySend is true of a GET that is said to change something, or that looks as if it did while nothing is said.
// A log's other reads are not worth keeping.
func GetMaySend(said []Operation, path string, status int) bool {
	operation := "GET " + path
	rule := (&Profile{Operations: said}).saidOfReads(operation)
	return rule.Writes || !rule.Reads && looksLikeSending(operation, status)
}

func looksLikeSending(route string, status int) bool {
	return status == statusCreated || status == statusAccepted ||
		!routeOfAsset.MatchString(route) && routeThatSends.MatchString(route)
}

func (p *Profile) saidOfReads(operation string) *Operation {
	return p.operation(operation, func(o *Operation) bool { return o.Reads || o.Writes })
}

func (p *Profile) needsResult(operation string) *bool {
	return p.operation(operation, func(o *Operation) bool { return o.NeedsResult != nil }).NeedsResult
}

func (p *Profile) replays(operation string) Replays {
	return p.operation(operation, func(o *Operation) bool { return o.Replays != "" }).Replays
}

// Overwrites is true of a PUT or DELETE, which does the same however often it is repeated.
func (r *Record) Overwrites() bool { return r.hasMethod("PUT", "DELETE") }

// addressesItsResult is true of a call on an object that was there before, such as a confirmation.
func (r *Record) addressesItsResult() bool {
	if r.ResultID == "" || !strings.Contains(r.Operation, r.ResultID) {
		return false
	}
	_, path := splitOperation(r.Operation)
	return slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool {
		name, _ := splitExtension(segment)
		return name == r.ResultID
	})
}
