package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

const (
	// expireChunk keeps each transaction short, so that verdicts do not wait behind one.
	expireChunk = 500
	fitChunk    = 16
)

// aging are the tables whose rows have a seq and a stored_at, and go when they are old.
var aging = []string{"runs", "replaced", "checkpoints"}

// forgetProblems deletes the open problems that have no run left.
const forgetProblems = `DELETE FROM problems AS p WHERE state = '` + string(filter.StateOpen) + `' AND NOT ` + hasRuns

// Delete forgets a run, the ids that lead to it, its earlier reports and its checkpoints,
// and the problems that no other run has and nobody has muted or resolved.
func (db *DB) Delete(ctx context.Context, owner tenant.ID, id string) error {
	return transact(ctx, db.writer, func(tx *sql.Tx) error {
		r, err := read(ctx, tx, owner, id)
		if err != nil || r == nil {
			return err
		}
		const doomed = `WITH RECURSIVE doomed (id) AS (
			SELECT ?2 UNION SELECT runs.id FROM doomed CROSS JOIN runs ON tenant = ?1 AND successor = doomed.id)`
		for _, statement := range []clause{
			newClause(doomed+` DELETE FROM replaced WHERE tenant = ?1 AND id IN doomed`, string(owner), id),
			newClause(doomed+` DELETE FROM runs WHERE tenant = ?1 AND id IN doomed`, string(owner), id),
			newClause(forgetProblems+` AND tenant = ?`, string(owner)),
		} {
			if _, err := tx.ExecContext(ctx, statement.text, statement.args...); err != nil {
				return err
			}
		}
		return deleteCheckpoints(ctx, tx, owner, r)
	})
}

// deleteCheckpoints spares those of the other runs in a run's traces, which went by the same name.
func deleteCheckpoints(ctx context.Context, tx *sql.Tx, owner tenant.ID, r *report.Report) error {
	query := newClause(`SELECT number, answer FROM checkpoints WHERE tenant = ?1 AND run NOT IN (SELECT id FROM runs WHERE tenant = ?1 AND id = run)`, string(owner))
	oneOf(&query, "run", NamesOf(r))
	type row struct {
		number int64
		report.Checkpoint
	}
	found, err := collect(ctx, tx, query, func(rows *sql.Rows, c *row) error {
		var answer []byte
		if err := rows.Scan(&c.number, &answer); err != nil {
			return err
		}
		return json.Unmarshal(answer, &c.Checkpoint)
	})
	for i := 0; i < len(found) && err == nil; i++ {
		c := &found[i]
		if shared := c.Run.ID == r.Run.TraceID.String() || slices.Contains(r.Run.OtherTraces, c.Run.ID); !shared || askedIn(&c.Checkpoint, r) {
			_, err = tx.ExecContext(ctx, `DELETE FROM checkpoints WHERE number = ?`, c.number)
		}
	}
	return err
}

// Expire forgets what was stored before a time. A muted or resolved problem stays, for when it comes back.
func (db *DB) Expire(ctx context.Context, before time.Time) error {
	for _, table := range aging {
		for deleted := int64(expireChunk); deleted == expireChunk; {
			var err error
			if deleted, err = affected(db.writer.ExecContext(ctx,
				`DELETE FROM `+table+` WHERE seq IN (SELECT seq FROM `+table+` WHERE stored_at < ? LIMIT ?)`, before.UnixMilli(), expireChunk)); err != nil {
				return err
			}
		}
	}
	_, err := db.writer.ExecContext(ctx, `DELETE FROM problems AS p WHERE stored_at < ?1 AND (state IN (?2, ?3) OR muted_until < ?1) AND NOT `+hasRuns,
		before.UnixMilli(), filter.StateOpen, filter.StateRegressed)
	return err
}

// fit drops the rows stored first until the file is within the size limit. It
// spares those after a seq, which are about to be acknowledged.
func (db *DB) fit(ctx context.Context, tx *sql.Tx, sparedAfter int64) (dropped int64, err error) {
	for db.maxBytes > 0 {
		var size, free, last int64
		if err := tx.QueryRowContext(ctx, `SELECT page_count * page_size, freelist_count * page_size
			FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&size, &free); err != nil {
			return 0, err
		}
		if size <= db.maxBytes {
			break
		}
		if size-free <= db.maxBytes {
			_, err := tx.ExecContext(ctx, `PRAGMA incremental_vacuum`)
			return dropped, err
		}
		if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(seq), 0) FROM (SELECT seq FROM runs UNION ALL SELECT seq FROM replaced
			UNION ALL SELECT seq FROM checkpoints ORDER BY seq LIMIT ?) WHERE seq <= ?`, fitChunk, sparedAfter).Scan(&last); err != nil || last == 0 {
			return dropped, err
		}
		for _, table := range aging {
			deleted, err := affected(tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE seq <= ?`, last))
			if err != nil {
				return 0, err
			}
			dropped += deleted
		}
	}
	return dropped, nil
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
