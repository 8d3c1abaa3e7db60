package database

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

const (
	minCounts = 12
	maxCounts = 36
	// A trend runs on to the present, so that a silence shows, unless its last run is older than this.
	maxSilence  = 7 * 24 * time.Hour
	maxVersions = 50
)

// Count is how many runs ended from Start until the next count's.
type Count struct {
	Start time.Time `json:"start"`
	Runs  int64     `json:"runs"`
}

// AddCounts gives the problems counts over one span of time, so that they can be compared.
func (db *DB) AddCounts(ctx context.Context, owner tenant.ID, f *filter.Filter, problems []Problem, now time.Time) error {
	if len(problems) == 0 {
		return nil
	}
	first, step, length, grains := steps(trendSpan(f, problems, now))
	byID, ids := map[string][]Count{}, make([]string, len(problems))
	for i := range problems {
		p := &problems[i]
		p.Counts = make([]Count, length)
		for n := range p.Counts {
			p.Counts[n].Start = time.UnixMilli(first + int64(n)*step).UTC()
		}
		byID[p.ID], ids[i] = p.Counts, p.ID
	}
	runs := problemsOf(owner, f)
	oneOf(&runs.series, "s.tool", ids)
	query := newClause(`SELECT tool, (at - ?) / ? AS n, sum(runs) FROM (`, first, step)
	query.addClause(runs.counted(grains))
	query.add(`) WHERE at >= ? GROUP BY tool, n HAVING n < ?`, first, length)
	_, err := collect(ctx, db.reader, query, func(rows *sql.Rows, id *string) error {
		var n, count int64
		err := rows.Scan(id, &n, &count)
		if err == nil {
			byID[*id][n].Runs = count
		}
		return err
	})
	return err
}

// trendSpan includes both of its ends.
func trendSpan(f *filter.Filter, problems []Problem, now time.Time) (from, to int64) {
	from = now.UnixMilli()
	for i := range problems {
		from, to = min(from, problems[i].FirstSeen.UnixMilli()), max(to, problems[i].LastSeen.UnixMilli())
	}
	if now.UnixMilli()-to < maxSilence.Milliseconds() {
		to = max(to, now.UnixMilli())
	}
	within := intervalOf(f)
	from = max(from, within.from)
	return from, max(from, min(to, within.to-1))
}

// steps cuts a span into few enough steps, and names the grains that they are made of.
func steps(from, to int64) (first, step, length int64, grains []time.Duration) {
	for i, grain := range slices.Backward(Grains) {
		if step, grains = grain.Milliseconds(), Grains[i:]; to/step-from/step < maxCounts {
			break
		}
	}
	for to/step-from/step >= maxCounts {
		step *= 2
	}
	length = max(minCounts, to/step-from/step+1)
	return (to/step - length + 1) * step, step, length, grains
}

// VersionShare is how many runs of one version of a problem's service and agent had the problem.
type VersionShare struct {
	Version string  `json:"version"`
	Runs    int64   `json:"runs"`
	Total   int64   `json:"total"`
	Share   float64 `json:"share"`
}

// versions lists the latest to appear first, and also counts the problem's runs in all versions.
func (db *DB) versions(ctx context.Context, owner tenant.ID, f filter.Filter, p *Problem) (shares []VersionShare, runs int64, err error) {
	// The total is of all runs, however they ended.
	all := runsOf(owner, &filter.Filter{Conversation: f.Conversation, Version: f.Version, Attributes: f.Attributes, Since: f.Since, Until: f.Until})
	if p.ID != OverflowID {
		all.series.add(` AND s.service = ? AND s.agent = ?`, p.Service, p.Agent)
	}
	query := newClause(`SELECT version, sum(hit), max(sum(hit), sum(total)) AS seen FROM (SELECT version, runs AS hit, 0 AS total, NULL AS began FROM (`)
	query.addClause(runsOf(owner, &f).counted(Grains))
	query.add(`) UNION ALL SELECT version, 0, runs, NULL FROM (`)
	query.addClause(all.counted(Grains))
	query.add(`) UNION ALL SELECT version, 0, 0, (SELECT min(at) FROM members WHERE series = s.id) FROM series s WHERE `)
	query.addClause(all.series)
	query.add(`) GROUP BY version HAVING seen > 0 ORDER BY min(began) DESC, version DESC`)
	shares, err = collect(ctx, db.reader, query, func(rows *sql.Rows, v *VersionShare) error {
		err := rows.Scan(&v.Version, &v.Runs, &v.Total)
		v.Share, runs = float64(v.Runs)/float64(v.Total), runs+v.Runs
		return err
	})
	return shares[:min(len(shares), maxVersions)], runs, err
}
