package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// upgradeSuperseded gives each superseded id of schema 1 the verdict that it leads to.
// Without one, a clean part of a failed run would take the id over.
func upgradeSuperseded(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE runs AS earlier SET verdict = (
		WITH RECURSIVE chain (id) AS (SELECT earlier.successor
			UNION SELECT successor FROM chain CROSS JOIN runs ON tenant = earlier.tenant AND runs.id = chain.id WHERE successor IS NOT NULL)
		SELECT CAST(report AS TEXT) ->> 'verdict' FROM chain CROSS JOIN runs ON tenant = earlier.tenant AND runs.id = chain.id WHERE report IS NOT NULL)
		WHERE successor IS NOT NULL`)
	return err
}

// upgradeRuns gives the failed and degraded runs of schema 1 their problems, whose ids SQL
// cannot compute. No other run of that schema has a label that the series lacked.
func upgradeRuns(ctx context.Context, tx *sql.Tx) error {
	query := newClause(`SELECT m.run, m.at FROM series s CROSS JOIN members m ON m.series = s.id WHERE s.scope = ? AND s.verdict IN (?, ?) ORDER BY m.run`,
		scopeRun, vocab.VerdictFailed.String(), vocab.VerdictDegraded.String())
	rows, err := collect(ctx, tx, query, func(rows *sql.Rows, row *stored) error { return rows.Scan(&row.seq, &row.at) })
	if err != nil {
		return err
	}
	b, err := newBatch(ctx, tx, time.Time{})
	for i := 0; i < len(rows) && err == nil; i++ {
		err = b.upgrade(rows[i])
	}
	return err
}

func (b *batch) upgrade(row stored) error {
	var head []byte
	var storedAt int64
	if _, err := b.scan(newClause(`SELECT report, stored_at FROM runs WHERE seq = ?`, row.seq), &head, &storedAt); err != nil {
		return err
	}
	var r report.Report
	if err := json.Unmarshal(head, &r); err != nil {
		return err
	}
	entry, err := NewEntry(r)
	if err != nil {
		return err
	}
	row.Entry, b.now = &entry, time.UnixMilli(storedAt)
	if err := b.exec(`UPDATE runs SET report = ? WHERE seq = ?`, entry.head, row.seq); err != nil {
		return err
	}
	if err := b.exec(`DELETE FROM members WHERE run = ?`, row.seq); err != nil {
		return err
	}
	return b.index(&row)
}
