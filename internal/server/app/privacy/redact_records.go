package privacy

import (
	"context"
	"crypto/hmac"
	"slices"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/ingest/redaction"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// redacted is a record that was read before, as it would be read now. It keeps its digest.
func redacted(r reconcile.Record, rules redactors) (_ reconcile.Record, changed bool) {
	was, by := r, rules.of(r.Receiver)
	redaction.Record(by, rules.Config, &r)
	if r == was {
		return r, false
	}
	r.Material = redaction.Stored(by, was.Material, was.ContentType)
	if r.Stored != nil && redaction.Stored(by, was.Stored.Material, was.ContentType) == was.Stored.Material {
		r.Stored = was.Stored
	}
	ingest.ReadExtra(&r)
	// A digest is not read as an amount or a currency, so the plain one would stay.
	before, after := reconcile.Record{Extra: was.Extra}, reconcile.Record{Extra: r.Extra}
	ingest.ReadExtra(&before)
	ingest.ReadExtra(&after)
	if before.Amount != after.Amount || before.Currency != after.Currency {
		r.Amount, r.Currency = after.Amount, after.Currency
	}
	return r, r != was
}

// digestOf is that of a record's content. One that came without a time has a digest without it.
func digestOf(r reconcile.Record, untimed bool) reconcile.Digest {
	if untimed {
		r.Time = time.Time{}
	}
	ingest.Seal(&r)
	return r.Digest
}

func (rd *Redactor) aliasSeal(digest, alias reconcile.Digest) []byte {
	return rd.aliasKey.Digest(digest.String(), alias.String())[:16]
}

// A Provenance is how a stored record's content fits the digest that it is stored under.
type Provenance struct {
	// Intact is set if it is as it arrived, or exactly as a redaction left it.
	Intact, Redacted bool
	untimed          bool
}

func (rd *Redactor) ProvenanceOf(r reconcile.Record, seals [][]byte) Provenance {
	for _, untimed := range []bool{false, true} {
		content := digestOf(r, untimed)
		if content == r.Digest {
			return Provenance{Intact: true, untimed: untimed}
		}
		want := rd.aliasSeal(r.Digest, content)
		if slices.ContainsFunc(seals, func(seal []byte) bool { return hmac.Equal(seal, want) }) {
			return Provenance{Intact: true, Redacted: true, untimed: untimed}
		}
	}
	return Provenance{}
}

// A rewriting is what redacting some units changes.
type rewriting struct {
	units []cases.Unit
	// before and after have each record that changes, and refs its place.
	before, after []reconcile.Record
	refs          []cases.RecordRef
	outdated      []store.UnitLink
}

func planRewriting(ctx context.Context, q store.Queries, units []cases.Unit, by redactors) (plan rewriting, err error) {
	byUnit, err := q.WholeUnits(ctx, units)
	for unit, records := range byUnit {
		var after []reconcile.Record
		for i, was := range records {
			is, changed := redacted(was, by)
			if !changed {
				continue
			}
			if after == nil {
				after = slices.Clone(records)
			}
			after[i], plan.before, plan.after = is, append(plan.before, was), append(plan.after, is)
			plan.refs = append(plan.refs, cases.RecordRef{Unit: unit, Digest: was.Digest})
		}
		if after == nil {
			continue
		}
		profile := by.Config.Profile(records[0].Receiver)
		plan.units = append(plan.units, unit)
		kept := linksOf(after, &profile)
		for link := range linksOf(records, &profile) {
			if !kept[link] {
				plan.outdated = append(plan.outdated, store.UnitLink{Link: q.Link(link), Unit: unit})
			}
		}
	}
	return plan, err
}

// linksOf has every link that a unit's records may have been stored with.
func linksOf(records []reconcile.Record, profile *reconcile.Profile) map[links.Link]bool {
	made, _ := links.Around(records, profile)
	all := map[links.Link]bool{}
	for i := range records {
		made = append(made, new(links.Arrivals).Of(records[i:i+1], profile).Offers...)
		made = append(made, links.Stored(&records[i], profile)...)
	}
	for _, link := range made {
		all[link] = true
	}
	return all
}

// redactUnits rewrites the units' records under rules that have held for arrivals since a time.
// Most units have nothing to redact, so it looks first, and holds up no arrival for those.
func (rd *Redactor) redactUnits(ctx context.Context, tx *store.Tx, units []cases.Unit, by redactors, since time.Time) error {
	var concerned []cases.Unit
	look := func(some []cases.Unit) error {
		byUnit, err := tx.WholeUnits(ctx, some)
		if err != nil {
			return err
		}
		for unit, records := range byUnit {
			if slices.ContainsFunc(records, func(r reconcile.Record) bool {
				_, changed := redacted(r, by)
				return changed
			}) {
				concerned = append(concerned, unit)
			}
		}
		return nil
	}
	for some := range slices.Chunk(units, unitsPerRead) {
		if err := exceptDamaged(rd.core.Log, some, look); err != nil {
			return err
		}
	}
	if len(concerned) == 0 {
		return nil
	}
	if err := tx.LockRemoval(ctx); err != nil {
		return err
	}
	for some := range slices.Chunk(concerned, unitsPerRead) {
		plan, err := planRewriting(ctx, tx.Queries, some, by)
		if err == nil {
			err = rd.rewrite(ctx, tx, plan, by, since)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (rd *Redactor) rewrite(ctx context.Context, tx *store.Tx, plan rewriting, by redactors, since time.Time) error {
	seals, err := tx.SealsOf(ctx, plan.refs)
	if err != nil {
		return err
	}
	var aliases []store.Alias
	var aliased []reconcile.Record
	for i, was := range plan.before {
		// A record that was edited in the database gets no seal, and so still fails a check.
		if rd.core.ErasureKeys.Erased(&was) {
			plan.after[i] = rd.core.ErasureKeys.Sealed(plan.after[i])
		} else if p := rd.ProvenanceOf(was, seals[was.Digest]); p.Intact {
			alias := digestOf(plan.after[i], p.untimed)
			seal := rd.aliasSeal(was.Digest, alias)
			aliases = append(aliases, store.Alias{Alias: alias, Digest: was.Digest, Unit: plan.refs[i].Unit, Seal: seal})
			aliased = append(aliased, plan.after[i])
		}
	}
	for _, step := range []func() error{
		func() error { return tx.StopArrivals(ctx) },
		func() error { return tx.RewriteRecords(ctx, plan.after) },
		func() error { return tx.NoteForgotten(ctx, plan.units) },
		func() error { return tx.AddAliases(ctx, aliases) },
		func() error { return mergeTwins(ctx, tx, aliases, aliased, by.Config, since) },
		func() error { return tx.RemoveLinks(ctx, plan.outdated) },
		func() error { return tx.AddPendingWithLinks(ctx, store.LaneRejudge, plan.units...) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// mergeTwins takes back the records that were sent again before they had their aliases, and lets
// each arrive anew as the record that it repeats. Nothing has been judged by them.
func mergeTwins(ctx context.Context, tx *store.Tx, aliases []store.Alias, records []reconcile.Record,
	config reconcile.Config, since time.Time,
) error {
	twins, units := slices.Clone(records), make([]cases.Unit, len(records))
	for i := range twins {
		twins[i].Digest = aliases[i].Alias
		units[i] = tx.UnitOf(&twins[i])
	}
	taken, err := tx.TakeTwins(ctx, aliases, units, since)
	for _, twin := range taken {
		var dangling []store.UnitLink
		for link := range linksOf(twins[twin.Of:twin.Of+1], new(config.Profile(twins[twin.Of].Receiver))) {
			if units[twin.Of] != aliases[twin.Of].Unit {
				dangling = append(dangling, store.UnitLink{Link: tx.Link(link), Unit: units[twin.Of]})
			}
		}
		if err := tx.RemoveLinks(ctx, dangling); err != nil {
			return err
		}
		if twin.Voided {
			continue
		}
		again := records[twin.Of : twin.Of+1]
		duplicate, err := tx.AddRecords(ctx, store.Arrivals{
			Records: again, Sources: []int32{twin.Source}, Submission: twin.Submission, Config: config,
		})
		if err == nil && duplicate[0] && twin.Submission != 0 {
			err = tx.AddResubmissions(ctx, twin.Submission, again)
		}
		if err != nil {
			return err
		}
	}
	return err
}
