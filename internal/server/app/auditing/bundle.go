package auditing

import (
	"archive/zip"
	"context"
	"io"
	"iter"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/samekey/samekey/ingest"
	"github.com/samekey/samekey/internal/domain/audit"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/domain/cases"
	"github.com/samekey/samekey/internal/domain/export"
	"github.com/samekey/samekey/internal/server/app/core"
	"github.com/samekey/samekey/internal/server/store"
	"github.com/samekey/samekey/reconcile"
)

func (s *Service) writeBundle(ctx context.Context, actor auth.Actor, scope export.Scope, w io.Writer) error {
	// The size comes first: every decision that it covers is then among the cases.
	start, err := s.core.LogHead(ctx, s.store.Queries)
	if err != nil {
		return err
	}
	ids, err := s.casesIn(ctx, scope)
	if err != nil {
		return err
	}
	cover := export.Cover{Scope: scope, MadeAt: s.core.Now(), MadeBy: actor.Name, LogSize: start.Size}
	return export.WriteBundle(w, s.core.AuditKeys, cover, export.Source{
		Dossiers: s.dossiers(ctx, ids),
		Log: func() (audit.Checkpoint, iter.Seq2[audit.Leaf, error], error) {
			head, err := s.core.LogHead(ctx, s.store.Queries)
			return head, s.leaves(ctx, head.Size), err
		},
	})
}

func (s *Service) leaves(ctx context.Context, size int64) iter.Seq2[audit.Leaf, error] {
	return func(yield func(audit.Leaf, error) bool) {
		for from := int64(0); ; {
			page, err := s.store.Leaves(ctx, from, size, 2000)
			if err != nil {
				yield(audit.Leaf{}, err)
			}
			if len(page) == 0 {
				return
			}
			for _, leaf := range page {
				if from = leaf.Index + 1; !yield(leaf, nil) {
					return
				}
			}
		}
	}
}

// dossiers reads the next cases while the last are being written.
func (s *Service) dossiers(ctx context.Context, ids []string) iter.Seq2[export.Dossier, error] {
	return func(yield func(export.Dossier, error) bool) {
		var reading errgroup.Group
		defer func() { _ = reading.Wait() }()
		var next []export.Dossier
		// The empty list at the end has the last cases written.
		for _, some := range append(slices.Collect(slices.Chunk(ids, casesAtOnce)), nil) {
			if err := reading.Wait(); err != nil {
				yield(export.Dossier{}, err)
				return
			}
			read := next
			if len(some) > 0 {
				reading.Go(func() (err error) {
					next, err = s.advisedDossiers(ctx, some)
					return err
				})
			}
			for _, dossier := range read {
				if !yield(dossier, nil) {
					return
				}
			}
		}
	}
}

func (s *Service) advisedDossiers(ctx context.Context, ids []string) (dossiers []export.Dossier, err error) {
	err = s.store.WithEvidenceAtOneMoment(ctx, func(q store.Queries) (err error) {
		dossiers, err = s.readDossiers(ctx, q, ids)
		return err
	})
	if err != nil {
		return nil, err
	}
	var list []*cases.Case
	for _, dossier := range dossiers {
		if dossier.Case != nil {
			list = append(list, dossier.Case)
		}
	}
	return dossiers, s.core.Advise(ctx, list)
}

func (s *Service) readDossiers(ctx context.Context, q store.Queries, ids []string) ([]export.Dossier, error) {
	head, err := s.core.LogHead(ctx, q)
	if err != nil {
		return nil, err
	}
	list, err := core.CasesByID(ctx, q, ids)
	if err != nil {
		return nil, err
	}
	var decisionIDs []string
	for _, c := range list {
		for _, d := range c.Decisions {
			decisionIDs = append(decisionIDs, d.ID)
		}
	}
	evidence, err := q.Evidence(ctx, decisionIDs)
	if err != nil {
		return nil, err
	}
	records, err := recordsOfEach(ctx, q, list, evidence)
	if err != nil {
		return nil, err
	}
	var refs []cases.RecordRef
	for _, r := range slices.Concat(records...) {
		refs = append(refs, cases.RecordRef{Unit: r.Unit, Digest: r.Digest})
	}
	seals, err := q.SealsOf(ctx, refs)
	if err != nil {
		return nil, err
	}
	var dossiers []export.Dossier
	for i := range list {
		dossiers = append(dossiers, s.dossierOf(&list[i], records[i], evidence, seals, head.Size))
		for _, merged := range cases.FamilyOf(&list[i])[1:] {
			dossiers = append(dossiers, export.Dossier{CaseID: merged})
		}
	}
	return dossiers, nil
}

// recordsOfEach reads in one query the records behind each case and its decisions, in order of time.
func recordsOfEach(ctx context.Context, q store.Queries, list []cases.Case, evidence map[string][]cases.RecordRef) ([][]cases.StoredRecord, error) {
	var refs []cases.RecordRef
	wantedBy := map[reconcile.Digest][]int{}
	for i, c := range list {
		own := slices.Clip(c.Evidence)
		for _, d := range c.Decisions {
			own = append(own, evidence[d.ID]...)
		}
		for _, ref := range own {
			if wantedBy[ref.Digest] == nil {
				refs = append(refs, ref)
			}
			wantedBy[ref.Digest] = slices.Compact(append(wantedBy[ref.Digest], i))
		}
	}
	records, err := q.RecordsByRef(ctx, refs)
	ofEach := make([][]cases.StoredRecord, len(list))
	for _, r := range records {
		for _, i := range wantedBy[r.Digest] {
			ofEach[i] = append(ofEach[i], r)
		}
	}
	return ofEach, err
}

func (s *Service) dossierOf(c *cases.Case, records []cases.StoredRecord, evidence map[string][]cases.RecordRef,
	seals map[reconcile.Digest][][]byte, logSize int64,
) export.Dossier {
	dossier := export.Dossier{Case: c, CaseID: c.ID}
	for i, d := range c.Decisions {
		dossier.Statements = append(dossier.Statements, s.core.AuditKeys.Statement(&c.Decisions[i], evidence[d.ID], logSize))
	}
	for _, r := range records {
		erased, content := s.core.ErasureKeys.Erased(&r.Record), s.redactor.ProvenanceOf(r.Record, seals[r.Digest])
		if !erased && !content.Intact {
			ingest.Seal(&r.Record)
		}
		dossier.Records = append(dossier.Records, export.Record{
			CaseID: c.ID, Digest: r.Digest, Source: r.Source, ReceivedAt: r.ReceivedAt, Voided: r.Voided, Erased: erased,
			Redacted: content.Redacted, Reported: ingest.AppendJSON(nil, &r.Record),
		})
	}
	return dossier
}

// Check judges what is pending, then recomputes every case, the scorecard and the whole audit log
// from the database, and describes each difference.
func (s *Service) Check(ctx context.Context, actor auth.Actor) ([]string, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, err
	}
	if err := s.queue.CatchUp(ctx); err != nil {
		return nil, err
	}
	current, err := s.core.Configured(ctx)
	if err != nil {
		return nil, err
	}
	differences, err := s.core.Judge(current).Differences(ctx)
	if err != nil {
		return nil, err
	}
	inSums, err := s.sums.Check(ctx, s.queue.CatchUp)
	if err != nil {
		return nil, err
	}
	unerased, err := s.eraser.CheckErasures(ctx)
	if err != nil {
		return nil, err
	}
	inLog, err := s.checkLog(ctx, actor)
	return slices.Concat(differences, inSums, unerased, inLog), err
}

// checkLog does what an auditor would: it verifies a bundle of everything.
func (s *Service) checkLog(ctx context.Context, actor auth.Actor) ([]string, error) {
	file, err := os.CreateTemp("", "samekey-check-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := s.writeBundle(ctx, actor, export.Scope{}, file); err != nil {
		return nil, err
	}
	bundle, err := zip.OpenReader(file.Name())
	if err != nil {
		return nil, err
	}
	defer bundle.Close()
	verdict, err := export.Verify(bundle, s.core.AuditKeys.Public, nil)
	return verdict.Problems, err
}
