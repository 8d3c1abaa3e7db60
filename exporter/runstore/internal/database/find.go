package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"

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
	if found, err := hasRow(err); !found {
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
		query.add(` UNION ALL `)
		query.addClause(inTraces(owner, trace, trace))
		query.add(` LIMIT ?`, maxCandidates)
	}
	ids, err := collect(ctx, from, query, scanID)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// inTraces selects the ids of the runs with a trace from first to last.
func inTraces(owner tenant.ID, first, last vocab.TraceID) clause {
	return newClause(`SELECT id FROM runs WHERE tenant = ? AND trace_id BETWEEN ? AND ?
		UNION ALL SELECT id FROM traces t CROSS JOIN runs ON seq = t.run WHERE t.tenant = ? AND t.trace_id BETWEEN ? AND ?`,
		string(owner), first[:], last[:], string(owner), first[:], last[:])
}

// HasTenants reports whether any run belongs to a named tenant.
func (db *DB) HasTenants(ctx context.Context) (found bool, err error) {
	err = db.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM series WHERE tenant > '')`).Scan(&found)
	return found, err
}

// WithPrefix returns the ids of up to limit runs whose id, or that of one of
// their traces, starts with prefix. The case of ASCII letters does not count.
func (db *DB) WithPrefix(ctx context.Context, owner tenant.ID, prefix string, limit int) ([]string, error) {
	// No UTF-8 text holds the byte 0xff.
	query := newClause(`SELECT DISTINCT id FROM (SELECT id FROM runs WHERE tenant = ? AND id >= ? COLLATE NOCASE AND id < ? COLLATE NOCASE`,
		string(owner), prefix, prefix+"\xff")
	var first, last vocab.TraceID
	if missing := 2*len(first) - len(prefix); missing >= 0 &&
		first.UnmarshalText([]byte(prefix+strings.Repeat("0", missing))) == nil && last.UnmarshalText([]byte(prefix+strings.Repeat("f", missing))) == nil {
		query.add(` UNION ALL `)
		query.addClause(inTraces(owner, first, last))
	}
	query.add(`) LIMIT ?`, limit)
	return collect(ctx, db.reader, query, scanID)
}

func scanID(rows *sql.Rows, id *string) error { return rows.Scan(id) }
