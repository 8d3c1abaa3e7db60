package database

import (
	"context"
	"database/sql"
	"time"

	"github.com/runfailure/runfailure/internal/model/tenant"
)

const (
	// expireChunk keeps each transaction short, so that verdicts do not wait behind one.
	expireChunk = 500
	fitChunk    = 16
)

// Delete forgets a run and the ids that lead to it.
func (db *DB) Delete(ctx context.Context, owner tenant.ID, id string) error {
	_, err := db.writer.ExecContext(ctx, `
		WITH RECURSIVE doomed (id) AS (
			SELECT ?2 UNION SELECT runs.id FROM doomed CROSS JOIN runs ON tenant = ?1 AND successor = doomed.id)
		DELETE FROM runs WHERE tenant = ?1 AND id IN doomed`, string(owner), id)
	return err
}

// Expire forgets the runs that were stored before a time.
func (db *DB) Expire(ctx context.Context, before time.Time) error {
	for {
		result, err := db.writer.ExecContext(ctx,
			`DELETE FROM runs WHERE seq IN (SELECT seq FROM runs WHERE stored_at < ? LIMIT ?)`, before.UnixMilli(), expireChunk)
		if err != nil {
			return err
		}
		if deleted, err := result.RowsAffected(); err != nil || deleted < expireChunk {
			return err
		}
	}
}

// fit drops the rows stored first until the file is within the size limit. It
// spares the newest rows, which are about to be acknowledged.
func (db *DB) fit(ctx context.Context, tx *sql.Tx, spared int64) (dropped int64, err error) {
	for db.maxBytes > 0 {
		var size, free int64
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
		result, err := tx.ExecContext(ctx, `DELETE FROM runs WHERE seq IN (
			SELECT seq FROM runs WHERE seq <= (SELECT max(seq) FROM runs) - ? ORDER BY seq LIMIT ?)`, spared, fitChunk)
		if err != nil {
			return 0, err
		}
		deleted, err := result.RowsAffected()
		if err != nil || deleted == 0 {
			return dropped, err
		}
		dropped += deleted
	}
	return dropped, nil
}
