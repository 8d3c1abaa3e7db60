package database

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// revision is a report whose run lasts from one minute to another.
func revision(id string, number int64, from, to int, supersedes ...string) report.Report {
	r := sample.Failed(id, "deploy")
	r.Revision, r.Supersedes = number, supersedes
	r.Run.Start, r.Run.Duration = sample.Start.Add(time.Duration(from)*time.Minute), float64(60*(to-from))
	return r
}

func permutations(reports []report.Report) [][]report.Report {
	if len(reports) <= 1 {
		return [][]report.Report{reports}
	}
	var all [][]report.Report
	for i := range reports {
		for _, rest := range permutations(slices.Concat(reports[:i], reports[i+1:])) {
			all = append(all, slices.Concat(reports[i:i+1], rest))
		}
	}
	return all
}

func TestArrivalOrderDoesNotMatter(t *testing.T) {
	for name, test := range map[string]struct {
		reports []report.Report
		// leadsTo gives, for each id, the index of the report that it must lead to.
		leadsTo map[string]int
	}{
		"the highest revision wins": {
			[]report.Report{revision("a", 1, 0, 1), revision("a", 2, 0, 5), revision("a", 3, 0, 2)},
			map[string]int{"a": 2},
		},
		"an id that is used again starts over": {
			[]report.Report{revision("a", 1, 0, 1), revision("a", 2, 0, 2), revision("a", 1, 10, 11)},
			map[string]int{"a": 2},
		},
		"of equal revisions the one that ends later wins": {
			[]report.Report{revision("a", 1, 0, 1), revision("a", 1, 0, 3)},
			map[string]int{"a": 1},
		},
		"joined runs": {
			[]report.Report{revision("a", 1, 0, 1), revision("b", 2, 2, 3), revision("c", 3, 0, 3, "a", "b")},
			map[string]int{"a": 2, "b": 2, "c": 2},
		},
		"a chain of names": {
			[]report.Report{revision("a", 1, 0, 1), revision("b", 2, 0, 1, "a"), revision("c", 3, 0, 1, "b")},
			map[string]int{"a": 2, "b": 2, "c": 2},
		},
		"an outdated report still supersedes": {
			[]report.Report{revision("a", 1, 0, 1), revision("b", 2, 0, 1, "a"), revision("b", 3, 0, 1)},
			map[string]int{"a": 2, "b": 2},
		},
		"a superseded id lives again": {
			[]report.Report{revision("a", 1, 0, 1), revision("b", 2, 0, 1, "a"), revision("a", 3, 0, 2)},
			map[string]int{"a": 2, "b": 1},
		},
		"a superseded id is used again": {
			[]report.Report{revision("a", 1, 0, 1), revision("b", 2, 0, 1, "a"), revision("a", 1, 10, 11)},
			map[string]int{"a": 2, "b": 1},
		},
		"renamed and renamed back": {
			[]report.Report{revision("a", 1, 0, 1), revision("b", 2, 0, 1, "a"), revision("a", 3, 0, 1, "b", "a")},
			map[string]int{"a": 2, "b": 2},
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := openEmpty(t)
			for _, order := range permutations(test.reports) {
				put(t, db, order...)
				put(t, db, order[0])
				alive := map[string]bool{}
				for id, i := range test.leadsTo {
					assert.Equal(t, &test.reports[i], find(t, db, id).Report, id)
					alive[test.reports[i].Run.ID] = true
				}
				assert.Len(t, listed(t, db, "", filter.Filter{}), len(alive))
				assert.EqualValues(t, len(alive), total(t, db))
				require.NoError(t, db.Expire(t.Context(), sample.Now.Add(time.Second)))
			}
		})
	}
}

// judgedAs marks a report as descending from one first verdict.
func judgedAs(first byte, verdict vocab.Verdict, r report.Report) report.Report {
	r.FirstVerdict, r.Verdict = vocab.SpanID{first}, verdict
	return r
}

func TestAPartOfARunNeverClearsItsFailure(t *testing.T) {
	failed := judgedAs(1, vocab.VerdictFailed, revision("a", 1, 0, 3))
	for _, order := range permutations([]report.Report{
		failed, judgedAs(2, vocab.VerdictClean, revision("a", 1, 0, 1)), judgedAs(2, vocab.VerdictClean, revision("a", 2, 0, 2)),
		judgedAs(3, vocab.VerdictClean, revision("a", 1, 10, 11)),
	}) {
		db := openEmpty(t)
		put(t, db, order...)
		assert.Equal(t, &failed, find(t, db, "a").Report)
	}
}

func TestABackfillUnderNewRulesReplacesTheReport(t *testing.T) {
	db, again := openEmpty(t), judgedAs(2, vocab.VerdictClean, sample.Clean("a"))
	put(t, db, judgedAs(1, vocab.VerdictFailed, revision("a", 2, 0, 1)), again)
	assert.Equal(t, &again, find(t, db, "a").Report)
	assert.Empty(t, problems(t, db, "", filter.Filter{}))
}

func TestATraceIDLeadsToItsRun(t *testing.T) {
	db, trace := openEmpty(t), sample.Trace("a")
	put(t, db, sample.Clean("a"))
	assert.Equal(t, "a", find(t, db, trace.String()).Report.Run.ID)
}

func TestASplitTraceLeadsToNoneOfItsRuns(t *testing.T) {
	db, trace := openEmpty(t), sample.Trace("a")
	first, second := revision("a", 2, 0, 1, trace.String()), revision("b", 2, 0, 1, trace.String())
	second.Run.TraceID = trace
	put(t, db, revision(trace.String(), 1, 0, 1), first, second)
	assert.Equal(t, Match{Candidates: []string{"a", "b"}}, find(t, db, trace.String()))
}

func TestTenantsShareNothing(t *testing.T) {
	db := openEmpty(t)
	theirs := revision("b", 2, 0, 1, "a")
	theirs.Tenant = "x-tenant=acme"
	put(t, db, sample.Clean("a"), theirs)

	assert.Equal(t, "a", find(t, db, "a").Report.Run.ID, "not superseded by another tenant")
	assert.Zero(t, find(t, db, "b"))
	assert.Zero(t, find(t, db, theirs.Run.TraceID.String()))
	require.NoError(t, db.Delete(t.Context(), "", "b"))
	assert.Equal(t, []string{"b"}, listed(t, db, tenant.ID(theirs.Tenant), filter.Filter{}))
}

func TestAnyTextIsAnID(t *testing.T) {
	db := openEmpty(t)
	ids := []string{"a/b", "a", "a\x00b", "'; DROP TABLE runs; --", "%", "A", "007", "7", "日本"}
	for _, id := range ids {
		put(t, db, sample.Clean(id))
	}
	for _, id := range ids {
		assert.Equal(t, id, find(t, db, id).Report.Run.ID)
	}
}

func TestARunFromTheFutureIsListedWhenItArrived(t *testing.T) {
	db := openEmpty(t)
	future := sample.Clean("future")
	future.Run.Start = sample.Now.AddDate(50, 0, 0)
	putAt(t, db, sample.Start, future)
	put(t, db, sample.Clean("later"))
	assert.Equal(t, []string{"later", "future"}, listed(t, db, "", filter.Filter{}))
}

func TestAFailedBatchStoresNothing(t *testing.T) {
	db := openEmpty(t)
	_, err := db.writer.Exec(`CREATE TRIGGER full BEFORE INSERT ON runs WHEN new.id = 'b' BEGIN SELECT raise(FAIL, 'disk full'); END`)
	require.NoError(t, err)
	a, _ := NewEntry(sample.Clean("a"))
	b, _ := NewEntry(sample.Clean("b"))
	_, err = db.Put(t.Context(), sample.Now, []Entry{a, b})
	require.ErrorContains(t, err, "disk full")
	assert.Zero(t, total(t, db))
}

func numbered(from, to int) []report.Report {
	var reports []report.Report
	for i := from; i < to; i++ {
		reports = append(reports, sample.Failed(fmt.Sprint(i), fmt.Sprint("tool", i%3)))
	}
	return reports
}
