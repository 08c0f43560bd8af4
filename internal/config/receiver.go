package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/samekey/samekey/reconcile"
)

// A receiver is what the file says of one. It can say all that a built-in profile does.
type receiver struct {
	Profile profileName `yaml:"profile"`
	Hosts   []string    `yaml:"hosts"`

	Key            *keyPlace `yaml:"key"`
	AccountHeader  header    `yaml:"account_header"`
	ChecksMaterial *bool     `yaml:"checks_material"`
	StoresErrors   *bool     `yaml:"stores_errors"`
	Retention      period    `yaml:"retention"`
	RetryHorizon   duration  `yaml:"retry_horizon"`
	Lookup         lookup    `yaml:"lookup"`

	ResultFrom   paths       `yaml:"result_from"`
	StateFrom    paths       `yaml:"state_from"`
	StateWhen    []stateRule `yaml:"state_when"`
	ErrorFrom    paths       `yaml:"error_from"`
	FailureFrom  paths       `yaml:"failure_from"`
	AliasFrom    paths       `yaml:"alias_from"`
	LivemodeFrom path        `yaml:"livemode_from"`
	ResultHeader header      `yaml:"result_header"`
	NeedsBody    *bool       `yaml:"needs_body"`
	Conflict     []rule      `yaml:"conflict"`
	InFlight     []rule      `yaml:"in_flight"`
	Rejected     []rule      `yaml:"rejected"`
	Answers      []answer    `yaml:"answers"`

	states    `yaml:",inline"`
	Kinds     []objectKind `yaml:"kinds"`
	Objects   []string     `yaml:"objects"`
	Reversals []reversal   `yaml:"reversals"`

	TakesForms  *bool  `yaml:"takes_forms"`
	Material    []path `yaml:"material"`
	Ignore      []path `yaml:"ignore"`
	Redact      []path `yaml:"redact"`
	EventIDFrom path   `yaml:"event_id_from"`
	SubjectFrom path   `yaml:"subject_from"`
	NotIdentity []path `yaml:"not_identity"`

	AmountFrom   path                      `yaml:"amount_from"`
	CurrencyFrom path                      `yaml:"currency_from"`
	Currency     currencyCode              `yaml:"currency"`
	MinorUnits   *bool                     `yaml:"minor_units"`
	Decimals     map[currencyCode]decimals `yaml:"decimals"`
	Direction    direction                 `yaml:"direction"`
	DebitFrom    path                      `yaml:"debit_from"`
	PaidWith     []path                    `yaml:"paid_with"`

	Operations []operation `yaml:"operations"`
	Approval   []action    `yaml:"approval"`
}

// over lays the receiver's settings over a built-in profile.
func (r receiver) over(p reconcile.Profile) reconcile.Profile {
	p.Unvouched = p.Fallback && r.Key == nil && r.Retention == 0
	p.Fallback, p.Hosts = r.Profile == unknownProfile, added(p.Hosts, r.Hosts)
	r.describeKeys(&p)
	r.describeAnswers(&p)
	r.describeRequests(&p)
	// The team's own routes and reversals come first, and so win.
	p.Operations = slices.Concat(converted(r.Operations), p.Operations)
	p.Reversals = slices.Concat(converted(r.Reversals), p.Reversals)
	p.Assumed = slices.DeleteFunc(slices.Clone(p.Assumed), r.gives)
	return p
}

func (r receiver) describeKeys(p *reconcile.Profile) {
	if r.Retention != 0 {
		// A team that knows the figure vouches for the key, on every route.
		p.Retention, p.RetentionAssumed, p.Key.Unpromised = time.Duration(r.Retention), false, false
		p.Operations = slices.Clone(p.Operations)
		for i := range p.Operations {
			p.Operations[i].Retention = 0
		}
	}
	if r.Lookup != "" {
		p.Lookup, p.Operations = string(r.Lookup), slices.Clone(p.Operations)
		for i := range p.Operations {
			p.Operations[i].Lookup = ""
		}
	}
	if r.Key != nil {
		p.Key = r.Key.convert()
	}
	if p.Key.Path != "" {
		p.Ignore = added(p.Ignore, []string{p.Key.Path})
	}
	for _, o := range r.Operations {
		if o.KeyPath != "" {
			p.Ignore = added(p.Ignore, []path{o.KeyPath})
		}
	}
	p.AccountHeader = cmp.Or(string(r.AccountHeader), p.AccountHeader)
	p.ChecksMaterial = *cmp.Or(r.ChecksMaterial, &p.ChecksMaterial)
	p.StoresErrors = *cmp.Or(r.StoresErrors, &p.StoresErrors)
	p.RetryHorizon = cmp.Or(time.Duration(r.RetryHorizon), p.RetryHorizon)
}

func (r receiver) describeAnswers(p *reconcile.Profile) {
	p.ResultFrom, p.StateFrom = replaced(p.ResultFrom, r.ResultFrom), replaced(p.StateFrom, r.StateFrom)
	p.ErrorFrom, p.FailureFrom = replaced(p.ErrorFrom, r.ErrorFrom), replaced(p.FailureFrom, r.FailureFrom)
	p.StateWhen = slices.Concat(converted(r.StateWhen), p.StateWhen)
	p.ResultHeader = cmp.Or(string(r.ResultHeader), p.ResultHeader)
	p.NeedsBody = *cmp.Or(r.NeedsBody, &p.NeedsBody)
	p.Conflict, p.InFlight, p.Rejected = replaced(p.Conflict, r.Conflict), replaced(p.InFlight, r.InFlight), replaced(p.Rejected, r.Rejected)
	lists := map[meaning]*[]reconcile.AnswerRule{"conflict": &p.Conflict, "in_flight": &p.InFlight, "rejected": &p.Rejected}
	for _, a := range r.Answers {
		*lists[a.Means] = append(slices.Clip(*lists[a.Means]), a.rule().convert())
	}
	p.AliasFrom, p.LivemodeFrom = replaced(p.AliasFrom, r.AliasFrom), cmp.Or(string(r.LivemodeFrom), p.LivemodeFrom)
	r.describeStates(p)
	p.Objects = added(p.Objects, r.Objects)
}

func (r receiver) describeRequests(p *reconcile.Profile) {
	p.TakesForms = *cmp.Or(r.TakesForms, &p.TakesForms)
	p.Material, p.Ignore, p.Redact = added(p.Material, r.Material), added(p.Ignore, r.Ignore), added(p.Redact, r.Redact)
	p.EventIDFrom = cmp.Or(string(r.EventIDFrom), p.EventIDFrom)
	p.SubjectFrom = cmp.Or(string(r.SubjectFrom), p.SubjectFrom)
	p.NotIdentity = added(p.NotIdentity, r.NotIdentity)
	p.AmountFrom = cmp.Or(string(r.AmountFrom), p.AmountFrom)
	p.CurrencyFrom = cmp.Or(string(r.CurrencyFrom), p.CurrencyFrom)
	p.Currency = cmp.Or(string(r.Currency), p.Currency)
	p.MinorUnits = *cmp.Or(r.MinorUnits, &p.MinorUnits)
	p.Direction, p.DebitFrom = cmp.Or(reconcile.Direction(r.Direction), p.Direction), cmp.Or(string(r.DebitFrom), p.DebitFrom)
	p.PaidWith = added(p.PaidWith, r.PaidWith)
	if r.Decimals != nil {
		builtIn := p.Decimals
		p.Decimals = map[string]int{}
		maps.Copy(p.Decimals, builtIn)
		for code, digits := range r.Decimals {
			p.Decimals[string(code)] = int(digits)
		}
	}
}

func (r receiver) gives(setting string) bool {
	for _, field := range reflect.VisibleFields(reflect.TypeOf(r)) {
		if field.Tag.Get("yaml") == setting {
			return !reflect.ValueOf(r).FieldByIndex(field.Index).IsZero()
		}
	}
	return false
}

func added[Text ~string](defaults []string, more []Text) []string {
	all := slices.Clone(defaults)
	for _, text := range more {
		if !slices.Contains(all, string(text)) {
			all = append(all, string(text))
		}
	}
	return all
}

// A convertible is a setting that the engine has its own type for.
type convertible[To any] interface{ convert() To }

func converted[From convertible[To], To any](list []From) []To {
	var all []To
	for _, item := range list {
		all = append(all, item.convert())
	}
	return all
}

// replaced keeps the defaults unless a list was given, even an empty one.
func replaced[From convertible[To], To any](defaults []To, given []From) []To {
	if given == nil {
		return defaults
	}
	return converted(given)
}

func (p path) convert() string { return string(p) }
