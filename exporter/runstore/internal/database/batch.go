package database

import (
	"context"
	"database/sql"
	"time"
)

// batch is one transaction that stores things. It prepares each statement once, and they close with it.
type batch struct {
	ctx context.Context //nolint:containedctx // it is that of tx
	tx  *sql.Tx
	now time.Time
	// seq is the last that was given out.
	seq int64
	// announces is set when new and regressed problems get a notice.
	announces bool
	// noticed is set once one has.
	noticed bool
	// full holds the services that have been found to have no room for another problem.
	full       map[[2]string]bool
	statements map[string]*sql.Stmt
}

func newBatch(ctx context.Context, tx *sql.Tx, now time.Time) (*batch, error) {
	b := &batch{ctx: ctx, tx: tx, now: now, full: map[[2]string]bool{}, statements: map[string]*sql.Stmt{}}
	return b, tx.QueryRowContext(ctx, `SELECT seq FROM clock`).Scan(&b.seq)
}

func (b *batch) nextSeq() int64 {
	b.seq++
	return b.seq
}

func (b *batch) prepared(text string) (statement *sql.Stmt, err error) {
	if statement = b.statements[text]; statement == nil {
		statement, err = b.tx.PrepareContext(b.ctx, text) //nolint:sqlclosecheck // the transaction closes it
		b.statements[text] = statement
	}
	return statement, err
}

// exec leaves the context to the transaction: the driver starts a goroutine for each statement that has one.
func (b *batch) exec(text string, args ...any) error {
	statement, err := b.prepared(text)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// scan reads the first row of a query, and reports whether there is one.
func (b *batch) scan(query clause, into ...any) (found bool, err error) {
	statement, err := b.prepared(query.text)
	if err != nil {
		return false, err
	}
	return hasRow(statement.QueryRow(query.args...).Scan(into...))
}
