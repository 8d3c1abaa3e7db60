package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// ErrForeignCursor is a position that this database has not reached. To wait for it would skip reports.
var ErrForeignCursor = errors.New("the cursor is from another database; start again without it")

// Changes returns up to limit reports that were stored after a position, in that order and
// with no trajectory, and the position of the last.
func (db *DB) Changes(ctx context.Context, owner tenant.ID, after int64, limit int) (reports []report.Report, last int64, err error) {
	if err := db.reader.QueryRowContext(ctx, `SELECT seq FROM clock`).Scan(&last); err != nil {
		return nil, 0, err
	}
	if after > last {
		return nil, 0, ErrForeignCursor
	}
	last = after
	query := newClause(`SELECT seq, report FROM runs WHERE tenant = ?1 AND successor IS NULL AND seq > ?2
		UNION ALL SELECT seq, report FROM replaced WHERE tenant = ?1 AND seq > ?2 ORDER BY seq LIMIT ?3`, string(owner), after, limit)
	reports, err = collect(ctx, db.reader, query, func(rows *sql.Rows, r *report.Report) error {
		var head []byte
		if err := rows.Scan(&last, &head); err != nil {
			return err
		}
		return json.Unmarshal(head, r)
	})
	return reports, last, err
}
