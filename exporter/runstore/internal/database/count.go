package database

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Grains are the widths of the buckets in which runs are counted, widest
// first. They repeat the table of that name.
var Grains = []time.Duration{6 * time.Hour, time.Hour, 5 * time.Minute}

// Bucket counts the runs with one verdict that ended in one interval.
type Bucket struct {
	Start   time.Time
	Verdict vocab.Verdict
	Runs    int64
}

// Histogram counts the filter's runs in buckets as wide as one of Grains,
// earliest first. Empty buckets are left out.
func (db *DB) Histogram(ctx context.Context, owner tenant.ID, f *filter.Filter, grain time.Duration) ([]Bucket, error) {
	query := newClause(`SELECT at - at % ? AS start, verdict, sum(runs) FROM (`, grain.Milliseconds())
	query.addClause(runsOf(owner, f).counted(Grains[slices.Index(Grains, grain):]))
	query.add(`) GROUP BY start, verdict ORDER BY start, verdict`)
	return collect(ctx, db.reader, query, func(rows *sql.Rows, bucket *Bucket) error {
		var start int64
		if err := rows.Scan(&start, &bucket.Verdict, &bucket.Runs); err != nil {
			return err
		}
		bucket.Start = time.UnixMilli(start).UTC()
		return nil
	})
}

// ToolRank counts runs, not calls.
type ToolRank struct {
	Tool string `json:"tool"`
	// UnresolvedRuns have a failure of the tool that was not redone.
	UnresolvedRuns int64 `json:"unresolved_runs"`
	// FailingRuns have any failure of the tool.
	FailingRuns int64 `json:"failing_runs"`
}

// Tools ranks the tools that failed in the filter's runs, worst first. It
// ignores the filter's own Tool and UnresolvedTool.
func (db *DB) Tools(ctx context.Context, owner tenant.ID, f *filter.Filter, limit int) ([]ToolRank, error) {
	failing := newSelection(owner, f, member{scopes: []string{scopeFailed, scopeUnresolved}}, membersOf(&filter.Filter{Problem: f.Problem}))
	query := newClause(`SELECT tool, sum(iif(scope = ?, runs, 0)) AS unresolved, sum(runs) AS failing FROM (`, scopeUnresolved)
	query.addClause(failing.counted(Grains))
	query.add(`) GROUP BY tool ORDER BY unresolved DESC, failing DESC, tool LIMIT ?`, limit)
	return collect(ctx, db.reader, query, func(rows *sql.Rows, rank *ToolRank) error {
		return rows.Scan(&rank.Tool, &rank.UnresolvedRuns, &rank.FailingRuns)
	})
}

// counted selects rows whose runs add up to the selected members.
func (s selection) counted(grains []time.Duration) clause {
	const columns = `SELECT s.scope, s.tool, s.verdict, s.version, m.at AS at, `
	var query clause
	if s.lead.text != "" || s.rest.text != "" {
		query.add(columns + `1 AS runs`)
		query.addClause(s.members())
		return query
	}
	for i, part := range cover(s.within, grains) {
		if i > 0 {
			query.add(` UNION ALL `)
		}
		if part.grain == 0 {
			query.add(columns + `1 AS runs FROM series s CROSS JOIN members m ON m.series = s.id`)
		} else {
			query.add(columns+`m.runs AS runs FROM series s CROSS JOIN counts m ON m.series = s.id AND m.grain = ?`, part.grain)
		}
		query.add(` WHERE m.at >= ? AND m.at < ? AND `, part.from, part.to)
		query.addClause(s.series)
	}
	return query
}

// part is an interval of whole buckets or, with grain 0, one too short for any.
type part struct {
	interval
	grain int64
}

// cover cuts an interval into the widest buckets that fit, so that a count is
// exact and yet visits single runs only for a few minutes at each end.
func cover(whole interval, grains []time.Duration) []part {
	if len(grains) == 0 {
		return []part{{interval: whole}}
	}
	grain := grains[0].Milliseconds()
	inner := interval{from: (whole.from + grain - 1) / grain * grain, to: whole.to / grain * grain}
	if inner.from >= inner.to {
		return cover(whole, grains[1:])
	}
	parts := []part{{inner, grain}}
	for _, edge := range []interval{{whole.from, inner.from}, {inner.to, whole.to}} {
		if edge.from < edge.to {
			parts = append(parts, cover(edge, grains[1:])...)
		}
	}
	return parts
}
