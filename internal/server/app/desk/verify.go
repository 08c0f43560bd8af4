package desk

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/links"
	"github.com/samekey/samekey/internal/domain/setup"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

// Verify records what a person found at the receiver, in place of any earlier finding that it
// corrects, and judges the case again.
func (s *Service) Verify(ctx context.Context, actor auth.Actor, caseID string, found cases.Verification) error {
	found.ResultID, found.Note = strings.TrimSpace(found.ResultID), s.core.Typed(found.Note)
	err := cmp.Or(actor.Require(auth.Decide),
		fault.CheckText("result_id", found.ResultID, ingest.MaxNameBytes), cases.CheckText("note", found.Note))
	if err != nil {
		return err
	}
	return s.find(ctx, finder{Actor: actor, source: store.SourceOperator}, caseID, found)
}

// A finder is who looked a request up. A connection also says when what it found held.
type finder struct {
	auth.Actor
	source int32
	at     time.Time
}

// NoteFinding records what a connection found to hold at some time. It refuses what a person would
// have to confirm, and a finding that a later attempt has overtaken.
func (s *Service) NoteFinding(ctx context.Context, caseID string, found cases.Verification, at time.Time) error {
	connection := auth.Actor{PersonID: "connection", Name: "The connection"}
	return s.find(ctx, finder{connection, store.SourceConnection, at}, caseID, found)
}

func (s *Service) find(ctx context.Context, by finder, caseID string, found cases.Verification) error {
	actor := by.Actor
	known, err := s.holdersOf(ctx, caseID, found)
	if err != nil {
		return err
	}
	var current core.Configuration
	err = s.WithCase(ctx, caseID, func(c HeldCase) (err error) {
		current = c.current
		if known.Evidence, err = c.Tx.RecordsByRef(ctx, c.Evidence); err != nil {
			return err
		}
		in := c.In
		if in.Now = cmp.Or(by.at, in.Now); !found.Found && !by.at.IsZero() && cases.TriedSince(c.Case, found.Key, by.at) {
			return cases.StaleCase.New("The request has been tried again since.")
		}
		lookup, err := c.Finds(found, known, in)
		if err != nil {
			return err
		}
		record := lookup.Record
		if err := addFinding(ctx, c, by, record); err != nil {
			return err
		}
		entries := []audit.Event{{
			Action: "verified", Target: c.ID, Private: map[string]string{"note": found.Note},
			Facts: map[string]string{"found": strconv.FormatBool(found.Found), "result_id": found.ResultID, "record": record.Digest.String()},
		}}
		for _, earlier := range lookup.Corrected {
			if err := s.core.Void(ctx, c.Tx, actor, earlier.Submission); err != nil {
				return err
			}
			entries = append(entries, core.Voiding(earlier.Submission, "A later finding corrected it."))
		}
		event := s.core.Event(actor, c.ID, cases.EventVerified, verificationText(found, lookup))
		if err := c.Tx.AddEvents(ctx, event); err != nil {
			return err
		}
		return s.core.Audit(ctx, c.Tx, actor, entries...)
	})
	if err != nil {
		return err
	}
	_, err = s.refresh(ctx, current, caseID)
	return err
}

// HasOtherHolder reports whether the records may give a result to another send than the one named.
func (s *Service) HasOtherHolder(ctx context.Context, c *cases.Case, name, resultID string) (bool, error) {
	known, err := s.holdersOf(ctx, c.ID, cases.Verification{Found: true, ResultID: resultID})
	return known.Partial || slices.ContainsFunc(known.Holders, func(holder reconcile.Send) bool {
		// Of a send that only the receiver's side reported, a proxy has the key or the content.
		wasTried := holder.CallerOutcome != "" || holder.Request.Key != "" || holder.Request.Material != ""
		return wasTried && cases.LookupName(holder) != name
	}), err
}

// holdersOf reads what the records say of the result that a person found, at the receiver of a case.
func (s *Service) holdersOf(ctx context.Context, id string, found cases.Verification) (known cases.OnRecord, err error) {
	const mostUnits = 100
	if !found.Found || found.ResultID == "" {
		return known, nil
	}
	current, err := s.core.Configured(ctx)
	if err != nil {
		return known, err
	}
	c, err := s.store.Case(ctx, id)
	if err != nil {
		return known, err
	}
	link := links.Link{Sort: links.Result, Receiver: c.Receiver, Account: c.Account, Term: found.ResultID}
	units, err := s.store.Seek(ctx, []store.Link{s.store.Link(link)}, mostUnits)
	if err != nil {
		return known, err
	}
	groups, partial, err := s.core.Judge(current).ReadGroups(ctx, units[0])
	for _, group := range groups {
		known.Holders = append(known.Holders, cases.HoldersOf(found.ResultID, group.Records, group.Reading)...)
	}
	known.Partial = partial || len(units[0]) > mostUnits
	return known, err
}

func addFinding(ctx context.Context, c HeldCase, by finder, record reconcile.Record) error {
	submission, err := c.Tx.AddSubmission(ctx, setup.Submission{
		Kind: store.KindVerification, Name: c.ID, SubmittedBy: by.Name, SubmittedAt: c.In.Now,
	})
	if err != nil {
		return err
	}
	_, err = c.Tx.AddRecords(ctx, store.Arrivals{
		Records: []reconcile.Record{record}, Sources: []int32{by.source}, Submission: submission,
		Config: c.current.File.Engine, ConfigVersion: c.current.Version,
	})
	return err
}

func verificationText(found cases.Verification, lookup cases.Lookup) string {
	text := "Looked it up at the receiver, and found nothing."
	if found.Found {
		text = "Looked it up at the receiver, and found " + found.ResultID + "."
	}
	if lookup.Stays != "" {
		text += " The result " + lookup.Stays + ", which the records name, still counts."
	}
	if len(lookup.Corrected) > 0 {
		text += " The earlier finding no longer counts."
	}
	return strings.TrimSpace(text + " " + found.Note)
}
