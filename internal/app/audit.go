package app

import (
	"context"

	"github.com/samekey/samekey/internal/audit"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/cases"
	"github.com/samekey/samekey/internal/store"
)

func (a *App) audit(context.Context, *store.Tx, auth.Actor, audit.Event) error { return nil }

func (a *App) auditDecision(context.Context, *store.Tx, auth.Actor, string, *cases.Case, *cases.Decision) error {
	return nil
}
