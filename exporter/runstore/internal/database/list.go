package database

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// Listing is one page of runs, the last to end first. Its reports have no trajectory.
type Listing struct {
	Reports []report.Report
	// Next is zero on the last page.
	Next filter.Cursor
}

// List returns up to limit runs that come after the cursor.
func (db *DB) List(ctx context.Context, owner tenant.ID, f *filter.Filter, after filter.Cursor, limit int) (Listing, error) {
	var positions []filter.Cursor
	reports, err := collect(ctx, db.reader, listQuery(owner, f, after, limit+1), func(rows *sql.Rows, r *report.Report) error {
		var position filter.Cursor
		var head []byte
		if err := rows.Scan(&position.At, &position.Seq, &head); err != nil {
			return err
		}
		positions = append(positions, position)
		return json.Unmarshal(head, r)
	})
	if len(reports) > limit {
		return Listing{Reports: reports[:limit], Next: positions[limit-1]}, nil
	}
	return Listing{Reports: reports}, err
}

func listQuery(owner tenant.ID, f *filter.Filter, after filter.Cursor, limit int) clause {
	runs := runsOf(owner, f)
	if after != (filter.Cursor{}) {
		runs.within.to = min(runs.within.to, after.At+1)
	}
	query := newClause(`SELECT page.at, page.run, runs.report FROM (SELECT m.at, m.run`)
	if runs.lead.text != "" {
		query.addClause(runs.members())
	} else {
		// SQLite leaves each series at its first member that is too old for the page.
		query.add(` FROM members m WHERE m.at >= ? AND m.at < ? AND m.series IN (SELECT s.id FROM series s WHERE `, runs.within.from, runs.within.to)
		query.addClause(runs.series)
		query.add(`)`)
		query.addClause(runs.rest)
	}
	if after != (filter.Cursor{}) {
		query.add(` AND (m.at != ? OR m.run < ?)`, after.At, after.Seq)
	}
	query.add(` ORDER BY `+runs.order+`.at DESC, `+runs.order+`.run DESC LIMIT ?) page
		CROSS JOIN runs ON runs.seq = page.run ORDER BY page.at DESC, page.run DESC`, limit)
	return query
}
