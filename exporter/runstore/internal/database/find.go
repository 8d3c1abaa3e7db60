package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxCandidates bounds the answer for a trace that was split into many runs.
const maxCandidates = 100

// Match is what an id leads to. At most one field is set.
type Match struct {
	Report *report.Report
	// Candidates are the ids of the runs, when there are several.
	Candidates []string
}

// Find returns the run that has this id. If there is none, it returns the run
// that superseded it, or the run whose trace has this id.
func (db *DB) Find(ctx context.Context, owner tenant.ID, id string) (match Match, err error) {
	err = transact(ctx, db.reader, func(tx *sql.Tx) error {
		if match.Report, err = read(ctx, tx, owner, id); err != nil || match.Report != nil {
			return err
		}
		ids, err := standIns(ctx, tx, owner, id)
		if len(ids) == 1 {
			match.Report, err = read(ctx, tx, owner, ids[0])
		} else if len(ids) > 1 {
			match.Candidates = ids
		}
		return err
	})
	return match, err
}

func read(ctx context.Context, from querier, owner tenant.ID, id string) (*report.Report, error) {
	var head, trajectory []byte
	err := from.QueryRowContext(ctx, `SELECT report, trajectory FROM runs WHERE tenant = ? AND id = ? AND successor IS NULL`,
		string(owner), id).Scan(&head, &trajectory)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var r report.Report
	if err := errors.Join(json.Unmarshal(head, &r), json.Unmarshal(trajectory, &r.Trajectory)); err != nil {
		return nil, err
	}
	return &r, nil
}

func standIns(ctx context.Context, from querier, owner tenant.ID, id string) ([]string, error) {
	query := newClause(`
		WITH RECURSIVE chain (id) AS (
			SELECT ? UNION SELECT successor FROM chain CROSS JOIN runs ON tenant = ? AND runs.id = chain.id WHERE successor IS NOT NULL)
		SELECT id FROM runs WHERE tenant = ? AND id IN chain AND successor IS NULL`, id, string(owner), string(owner))
	var trace vocab.TraceID
	if trace.UnmarshalText([]byte(id)) == nil {
		query.add(` UNION ALL SELECT id FROM runs WHERE tenant = ? AND trace_id = ? LIMIT ?`, string(owner), trace[:], maxCandidates)
	}
	ids, err := collect(ctx, from, query, scanID)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// HasTenants reports whether any run belongs to a named tenant.
func (db *DB) HasTenants(ctx context.Context) (found bool, err error) {
	err = db.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM series WHERE tenant > '')`).Scan(&found)
	return found, err
}

// WithPrefix returns the ids of up to limit runs whose id starts with prefix.
func (db *DB) WithPrefix(ctx context.Context, owner tenant.ID, prefix string, limit int) ([]string, error) {
	// No UTF-8 text holds the byte 0xff.
	query := newClause(`SELECT id FROM runs WHERE tenant = ? AND id >= ? AND id < ? ORDER BY id LIMIT ?`, string(owner), prefix, prefix+"\xff", limit)
	return collect(ctx, db.reader, query, scanID)
}

func scanID(rows *sql.Rows, id *string) error { return rows.Scan(id) }
