package store

import (
	"context"

	"github.com/samekey/samekey/internal/domain/cases"
)

// EmailsOf finds the email of each case's customer, by the case's id. It reads no request's content.
func (q Queries) EmailsOf(ctx context.Context, list []cases.Case) (map[string]string, error) {
	var (
		refs     []cases.RecordRef
		owners   []int
		position int64
		row      storedRecord
	)
	for i := range list {
		for _, ref := range list[i].Evidence {
			refs, owners = append(refs, ref), append(owners, i)
		}
	}
	records := make([][]cases.StoredRecord, len(list))
	err := q.spread().each(ctx, append([]any{&position}, row.columns()...), func() error {
		record, owner := cases.StoredRecord{Own: refs[position-1].Own}, owners[position-1]
		_, err := row.decode(&record.Record, "")
		if record.Email != "" {
			records[owner] = append(records[owner], record)
		}
		return err
	}, `
		SELECT place, at, digest, receiver, facts, subject, ''::bytea, ''::bytea, extra
		FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS ref (its_unit, its_digest, place)
		JOIN records ON unit = its_unit AND digest = its_digest WHERE NOT voided AND octet_length(extra) > 0`,
		bigints(refs, func(ref cases.RecordRef) int64 { return int64(ref.Unit) }),
		byteas(refs, func(ref cases.RecordRef) []byte { return ref.Digest[:] }))
	emails := map[string]string{}
	for i := range list {
		emails[list[i].ID] = cases.EmailIn(&list[i], records[i])
	}
	return emails, err
}
