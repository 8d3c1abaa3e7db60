package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// Problem is a problem with its history.
type Problem struct {
	problem.Problem
	State      filter.State `json:"state"`
	MutedUntil time.Time    `json:"until,omitzero"`
	// FirstSeen, LastSeen and FirstVersion cover all its runs, whatever the filter.
	FirstSeen    time.Time `json:"first_seen"`
	LastSeen     time.Time `json:"last_seen"`
	FirstVersion string    `json:"first_version"`

	// Runs and Counts cover the filter's runs.
	Runs   int64   `json:"runs"`
	Counts []Count `json:"counts"`
	// Versions is set only by DB.Problem.
	Versions []VersionShare `json:"versions,omitempty"`
}

const problemColumns = `p.description, p.state, coalesce(p.muted_until, 0), p.first_seen, p.last_seen, p.first_version`

// scan reads problemColumns, and then more.
func (p *Problem) scan(rows *sql.Rows, now time.Time, more ...any) error {
	var description []byte
	var until, first, last int64
	if err := rows.Scan(append([]any{&description, &p.State, &until, &first, &last, &p.FirstVersion}, more...)...); err != nil {
		return err
	}
	p.FirstSeen, p.LastSeen = time.UnixMilli(first).UTC(), time.UnixMilli(last).UTC()
	if until > now.UnixMilli() {
		// West of Greenwich the year 9999 ends in the year 10000, which has no JSON form.
		p.MutedUntil = time.UnixMilli(min(until, endOfTime-1)).UTC()
	} else if until != 0 {
		p.State = filter.StateOpen
	}
	return json.Unmarshal(description, &p.Problem)
}

// Problems returns the problems of the filter's runs, most runs first, with no Counts.
func (db *DB) Problems(ctx context.Context, owner tenant.ID, f *filter.Filter, now time.Time) ([]Problem, error) {
	query := newClause(`SELECT ` + problemColumns + `, c.runs FROM (SELECT tool, sum(runs) AS runs FROM (`)
	query.addClause(problemsOf(owner, f).counted(Grains))
	query.add(`) GROUP BY tool) c CROSS JOIN problems p ON p.tenant = ? AND p.id = c.tool ORDER BY c.runs DESC, p.last_seen DESC, p.id`, string(owner))
	return collect(ctx, db.reader, query, func(rows *sql.Rows, p *Problem) error { return p.scan(rows, now, &p.Runs) })
}

// Rank applies a ranking to what Problems returned.
func Rank(all []Problem, ranking filter.Ranking) []Problem {
	ranked := slices.DeleteFunc(slices.Clone(all), func(p Problem) bool {
		return len(ranking.States) > 0 && !slices.Contains(ranking.States, p.State)
	})
	if ranking.Order == filter.OrderFirstSeen {
		slices.SortStableFunc(ranked, func(a, b Problem) int { return b.FirstSeen.Compare(a.FirstSeen) })
	}
	return ranked
}

// problemsOf selects each of the filter's runs once for each of its problems.
func problemsOf(owner tenant.ID, f *filter.Filter) selection {
	if f.Problem != "" {
		return runsOf(owner, f)
	}
	return newSelection(owner, f, member{scopes: []string{scopeProblem}}, membersOf(f))
}

// Problem is nil if there is none with this id. It ignores the filter's own Problem.
func (db *DB) Problem(ctx context.Context, owner tenant.ID, id string, f filter.Filter, now time.Time) (*Problem, error) {
	query := newClause(`SELECT `+problemColumns+` FROM problems p WHERE p.tenant = ? AND p.id = ?`, string(owner), id)
	found, err := collect(ctx, db.reader, query, func(rows *sql.Rows, p *Problem) error { return p.scan(rows, now) })
	if err != nil || len(found) == 0 {
		return nil, err
	}
	f.Problem = id
	p := &found[0]
	if p.Versions, p.Runs, err = db.versions(ctx, owner, f, p); err != nil {
		return nil, err
	}
	return p, db.AddCounts(ctx, owner, &f, found, now)
}

// SetState reports whether there is such a problem. A mute with no until lasts until it is lifted.
func (db *DB) SetState(ctx context.Context, owner tenant.ID, id string, change filter.Change, now time.Time) (bool, error) {
	until := sql.NullInt64{Int64: change.Until.UnixMilli(), Valid: !change.Until.IsZero()}
	return hasRow(db.writer.QueryRowContext(ctx, `UPDATE problems SET state = ?, state_at = ?, muted_until = ? WHERE tenant = ? AND id = ? RETURNING 1`,
		change.State, now.UnixMilli(), until, string(owner), id).Scan(new(int)))
}
