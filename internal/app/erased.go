package app

import (
	"context"

	"github.com/samekey/samekey/reconcile"
)

func (a *App) withoutErased(context.Context, []reconcile.Record) error { return nil }
