// Package kit makes a Go service on PostgreSQL keep its idempotency keys properly. It tells a Samekey
// dashboard what happened to each.
//
// A [Receiver] takes requests: it commits the handler's work and the key's record in one
// transaction, so that a repeat gets the first answer and has no effect. It serves HTTP, batches
// from a queue, and an agent's inbox.
//
// An [Outbox] makes requests: it stores each in the transaction of the business event behind it,
// sends it under one key until there is a definite answer, and obeys what operators decide.
//
// Both need the tables that [Migrate] creates, and a call of their Run method for the work that is
// done in the background. Any number of processes may share the tables. Any PostgreSQL driver for
// database/sql will do. With lib/pq, binary_parameters=yes saves a round trip for each statement. With pgx,
// take the DB from stdlib.OpenDBFromPool, and see [EnqueuePgx].
package kit
