package erasure

import "github.com/samekey/samekey/reconcile"

// Resealed gives an erased record a new seal, once more has been taken out of it.
func (k Keys) Resealed(r reconcile.Record) reconcile.Record { return k.sealed(r) }
