package config

import (
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/samekey/samekey/reconcile"
)

type rule struct {
	Status   int     `yaml:"status"`
	Code     *string `yaml:"code"`
	Mentions string  `yaml:"mentions"`
	Says     string  `yaml:"says"`
	Has      path    `yaml:"has"`
}

func (r *rule) UnmarshalYAML(node *yaml.Node) error {
	type plain rule
	if err := decodeKnown(node, (*plain)(r)); err != nil {
		return err
	}
	return r.check(node)
}

func (r rule) check(node *yaml.Node) error {
	switch {
	case r == rule{}:
		return mistake(node, "a rule without a status or a code would match every answer")
	case r.Status != 0 && (r.Status < 100 || r.Status > 599):
		return mistake(node, "%d is not an HTTP status", r.Status)
	}
	return nil
}

func (r rule) convert() reconcile.AnswerRule {
	return reconcile.AnswerRule{Status: r.Status, Code: r.Code, Mentions: r.Mentions, Says: r.Says, Has: string(r.Has)}
}

// An answer is one more rule, with the list that it is added to.
type answer struct {
	Status int     `yaml:"status"`
	Code   *string `yaml:"code"`
	Says   string  `yaml:"says"`
	Means  meaning `yaml:"means"`
}

func (a *answer) UnmarshalYAML(node *yaml.Node) error {
	type plain answer
	if err := decodeKnown(node, (*plain)(a)); err != nil {
		return err
	}
	if a.Means == "" {
		return mistake(node, "an answer needs what it means: conflict, in_flight or rejected")
	}
	return a.rule().check(node)
}

func (a answer) rule() rule { return rule{Status: a.Status, Code: a.Code, Says: a.Says} }

type meaning reconcile.Outcome

func (m *meaning) UnmarshalYAML(node *yaml.Node) error {
	*m = meaning(folded(node))
	return oneOf(node, "a meaning", []string{"conflict", "in_flight", "rejected"})
}

// A keyPlace is written as "none", or as one place.
type keyPlace struct {
	Header     header `yaml:"header"`
	Quoted     bool   `yaml:"quoted"`
	Path       path   `yaml:"path"`
	Directive  string `yaml:"directive"`
	Unpromised bool   `yaml:"unpromised"`
}

func (k *keyPlace) UnmarshalYAML(node *yaml.Node) error {
	if node.Value == "none" {
		return nil
	}
	type plain keyPlace
	if node.Kind == yaml.MappingNode {
		if err := decodeKnown(node, (*plain)(k)); err != nil {
			return err
		}
	}
	places := 0
	for _, place := range []string{string(k.Header), string(k.Path), k.Directive} {
		places += min(1, len(place))
	}
	if places != 1 {
		return mistake(node, `a key has one place, such as {header: Idempotency-Key} or {path: /idempotency_key}, or is "none"`)
	}
	return nil
}

func (k keyPlace) convert() reconcile.KeyPlace {
	return reconcile.KeyPlace{
		Header: string(k.Header), Quoted: k.Quoted, Path: string(k.Path), Directive: k.Directive,
		None: k == keyPlace{}, Unpromised: k.Unpromised,
	}
}

type operation struct {
	Match        string    `yaml:"match"`
	Retention    period    `yaml:"retention"`
	Lookup       lookup    `yaml:"lookup"`
	KeyPath      path      `yaml:"key_path"`
	Keyless      bool      `yaml:"keyless"`
	AmountFrom   path      `yaml:"amount_from"`
	CurrencyFrom path      `yaml:"currency_from"`
	Direction    direction `yaml:"direction"`
	OncePer      period    `yaml:"once_per"`
	Same         []path    `yaml:"same"`
	Each         each      `yaml:"each"`
	Fresh        []path    `yaml:"fresh"`
	Also         []string  `yaml:"also"`
	Repeats      repeats   `yaml:"repeats"`
	Similar      similar   `yaml:"similar"`
	Replays      replays   `yaml:"replays"`
	Reads        bool      `yaml:"reads"`
	Writes       bool      `yaml:"writes"`
	NeedsResult  *bool     `yaml:"needs_result"`
	Expects      []string  `yaml:"expects"`
}

type repeats string

func (r *repeats) UnmarshalYAML(node *yaml.Node) error {
	*r = repeats(folded(node))
	return oneOf(node, "something to say of repeats", []string{"separate", "expected"})
}

type similar string

func (s *similar) UnmarshalYAML(node *yaml.Node) error {
	*s = similar(folded(node))
	return oneOf(node, "something to say of similar requests", []string{"separate"})
}

type replays reconcile.Replays

func (r *replays) UnmarshalYAML(node *yaml.Node) error {
	*r = replays(folded(node))
	return oneOf(node, "something to say of replays", []string{"review", "expected"})
}

// An each is a path, or a word for what has none.
type each path

func (e *each) UnmarshalYAML(node *yaml.Node) error {
	if *e = each(node.Value); *e == reconcile.EachEvent || *e == reconcile.EachContent {
		return nil
	}
	if !strings.HasPrefix(node.Value, "/") || strings.Contains(node.Value, "*") {
		return mistake(node, "each is event_id, content, or one path such as /metadata/order_id")
	}
	return node.Decode((*path)(e))
}

func (o *operation) UnmarshalYAML(node *yaml.Node) error {
	type plain operation
	if err := decodeKnown(node, (*plain)(o)); err != nil {
		return err
	}
	switch {
	case o.CurrencyFrom != "" && o.AmountFrom == "":
		return mistake(node, "an operation's currency_from goes with its amount_from")
	case o.Same != nil && o.OncePer == 0:
		return mistake(node, "same goes with once_per")
	case (o.Each != "" || o.Fresh != nil || o.Also != nil) && o.OncePer == 0:
		return mistake(node, "each, fresh and also go with once_per")
	case o.Reads && o.Writes:
		return mistake(node, "reads and writes contradict each other")
	case o.OncePer != 0 && o.Repeats != "":
		return mistake(node, "once_per and repeats: %s contradict each other", o.Repeats)
	}
	for _, match := range o.Also {
		if err := checkMatch(node, match); err != nil {
			return err
		}
	}
	return checkMatch(node, o.Match)
}

func (o operation) convert() reconcile.Operation {
	converted := reconcile.Operation{
		Match: o.Match, Retention: time.Duration(o.Retention), AmountFrom: string(o.AmountFrom), CurrencyFrom: string(o.CurrencyFrom),
		Direction: reconcile.Direction(o.Direction), OncePer: time.Duration(o.OncePer), Reads: o.Reads, Expects: o.Expects,
		RepeatsExpected: o.Repeats == "expected", RepeatsSeparate: o.Repeats == "separate", Lookup: string(o.Lookup),
		Each: string(o.Each), Fresh: added(nil, o.Fresh), Also: o.Also, SimilarSeparate: o.Similar != "",
		Writes: o.Writes, NeedsResult: o.NeedsResult, Replays: reconcile.Replays(o.Replays),
		KeyPath: string(o.KeyPath), Keyless: o.Keyless,
	}
	if o.Same != nil {
		converted.Same = added([]string{}, o.Same)
	}
	return converted
}

type reversal struct {
	Match      string `yaml:"match"`
	ResultFrom paths  `yaml:"result_from"`
	Partial    bool   `yaml:"partial"`
	Deferred   bool   `yaml:"deferred"`
}

func (r *reversal) UnmarshalYAML(node *yaml.Node) error {
	type plain reversal
	if err := decodeKnown(node, (*plain)(r)); err != nil {
		return err
	}
	if r.Match != "" && len(r.ResultFrom) == 0 && !strings.Contains(r.Match, "{") {
		return mistake(node, "a reversal names its result by an {id} in its match, or by result_from")
	}
	return checkMatch(node, r.Match)
}

func (r reversal) convert() reconcile.Reversal {
	return reconcile.Reversal{Match: r.Match, ResultFrom: converted(r.ResultFrom), Partial: r.Partial, Deferred: r.Deferred}
}

// mostDoubleStars bounds the work of matching one operation.
const mostDoubleStars = 2

func checkMatch(node *yaml.Node, match string) error {
	switch {
	case strings.TrimSpace(match) == "":
		return mistake(node, "a match is needed, such as POST /v1/customers/{id}/messages")
	case strings.Count(match, "**") > mostDoubleStars:
		return mistake(node, "a match may have ** at most %d times", mostDoubleStars)
	}
	return nil
}
