package database

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type dice struct{ *rand.Rand }

func (d dice) name(prefix string) string { return fmt.Sprint(prefix, d.IntN(3)) }

// time is often that of another run, and often on the edge of a bucket.
func (d dice) time() time.Time {
	return sample.Start.Add(time.Duration(d.IntN(20))*time.Hour + time.Duration(d.IntN(12))*time.Minute)
}

func (d dice) report(id string, revision int64) report.Report {
	r := sample.Clean(id)
	r.FirstVerdict, r.Revision, r.Tenant = vocab.SpanID{1}, revision, []string{"", "", "t=other"}[len(id)%3]
	r.Verdict, r.Reason = vocab.Verdicts()[d.IntN(3)], vocab.Reasons()[d.IntN(3)]
	r.Run.Agent, r.Run.Service, r.Run.ConversationID = d.name("agent"), d.name("service"), d.name("chat")
	r.Run.Duration = d.time().Sub(r.Run.Start).Seconds()
	r.Failures.Tools = slices.Compact([]string{d.name("tool"), d.name("tool")})[:d.IntN(2)]
	if d.IntN(2) == 0 {
		r.Failures.UnresolvedTools = []string{d.name("tool")}
		if !slices.Contains(r.Failures.Tools, r.Failures.UnresolvedTools[0]) {
			r.Failures.Tools = append(r.Failures.Tools, r.Failures.UnresolvedTools[0])
		}
	}
	r.Run.Version, r.Reply, r.Silent = d.name("v"), vocab.ReplyAdmits.Values()[d.IntN(3)], d.IntN(2) == 0
	r.Attributes = map[string]string{"customer": d.name("c"), "region": d.name("r")}
	if problem.Concerns(r.Verdict) {
		for range 2 {
			id := d.name("problem")
			if !slices.Contains(r.Problems, id) {
				r.Problems, r.ProblemDetails = append(r.Problems, id), append(r.ProblemDetails, report.ProblemDetail{ID: id})
			}
		}
	}
	return r
}

func (d dice) filter() (f filter.Filter) {
	for _, set := range []func(){
		func() { f.Verdicts = vocab.Verdicts()[d.IntN(2):2] },
		func() { f.Reasons = vocab.Reasons()[d.IntN(2):2] },
		func() { f.Agent = d.name("agent") },
		func() { f.Service = d.name("service") },
		func() { f.Conversation = d.name("chat") },
		func() { f.Tool = d.name("tool") },
		func() { f.Tool, f.UnresolvedTool = "", d.name("tool") },
		func() { f.Since = d.time() },
		func() { f.Until = d.time() },
		func() { f.Problem = d.name("problem") },
		func() { f.Version = d.name("v") },
		func() { f.Replies = vocab.ReplyAdmits.Values()[d.IntN(2):2] },
		func() { f.Silent = new(d.IntN(2) == 0) },
		func() { f.Attributes = map[string]string{"customer": d.name("c")} },
		func() { f.Attributes = map[string]string{"customer": d.name("c"), "region": d.name("r")} },
	} {
		if d.IntN(7) == 0 {
			set()
		}
	}
	return f
}

// scan is the obvious way to apply a filter.
func scan(reports []report.Report, f filter.Filter) []report.Report {
	is := func(want string, have ...string) bool { return want == "" || slices.Contains(have, want) }
	return slices.DeleteFunc(slices.Clone(reports), func(r report.Report) bool {
		matches := r.Tenant == "" &&
			(f.Verdicts == nil || slices.Contains(f.Verdicts, r.Verdict)) && (f.Reasons == nil || slices.Contains(f.Reasons, r.Reason)) &&
			is(f.Agent, r.Run.Agent) && is(f.Service, r.Run.Service) && is(f.Conversation, r.Run.ConversationID) &&
			is(f.Tool, r.Failures.Tools...) && is(f.UnresolvedTool, r.Failures.UnresolvedTools...) &&
			is(f.Problem, r.Problems...) && is(f.Version, r.Run.Version) &&
			(f.Replies == nil || slices.Contains(f.Replies, r.Reply)) && (f.Silent == nil || *f.Silent == r.Silent) &&
			is(f.Attributes["customer"], r.Attributes["customer"]) && is(f.Attributes["region"], r.Attributes["region"]) &&
			!r.Run.End().Before(f.Since) && (f.Until.IsZero() || r.Run.End().Before(f.Until))
		return !matches
	})
}

func TestQueriesAgreeWithAScan(t *testing.T) {
	db, d := openEmpty(t), dice{rand.New(rand.NewPCG(1, 2))}
	var reports []report.Report
	for revision := range int64(2) {
		reports = nil
		for i := range 400 {
			reports = append(reports, d.report(fmt.Sprint(i*3), revision+1))
		}
		put(t, db, reports...)
	}
	slices.Reverse(reports)
	slices.SortStableFunc(reports, func(a, b report.Report) int { return b.Run.End().Compare(a.Run.End()) })

	for range 150 {
		f, grain := d.filter(), Grains[d.IntN(len(Grains))]
		ids, want, have := []string{}, map[Bucket]int64{}, map[Bucket]int64{}
		for _, r := range scan(reports, f) {
			ids = append(ids, r.Run.ID)
			want[Bucket{Start: r.Run.End().Truncate(grain), Verdict: r.Verdict}]++
		}
		require.Equal(t, ids, listed(t, db, "", f), "%+v", f)

		buckets, err := db.Histogram(t.Context(), "", &f, grain)
		require.NoError(t, err)
		for _, bucket := range buckets {
			have[Bucket{Start: bucket.Start, Verdict: bucket.Verdict}] = bucket.Runs
		}
		require.Equal(t, want, have, "%+v", f)

		ranks, err := db.Tools(t.Context(), "", &f, 10)
		require.NoError(t, err)
		require.Equal(t, rankByScan(reports, f), ranks, "%+v", f)
		requireProblemsAsScanned(t, db, reports, f)
	}
}

func requireProblemsAsScanned(t *testing.T, db *DB, reports []report.Report, f filter.Filter) {
	t.Helper()
	want, have, charted := map[string]int64{}, map[string]int64{}, map[string]int64{}
	for _, r := range scan(reports, f) {
		for _, id := range r.Problems {
			if f.Problem == "" || id == f.Problem {
				want[id]++
			}
		}
	}
	all := problems(t, db, "", f)
	require.NoError(t, db.AddCounts(t.Context(), "", &f, all, sample.Now))
	for _, p := range all {
		have[p.ID] = p.Runs
		for _, count := range p.Counts {
			charted[p.ID] += count.Runs
		}
	}
	require.Equal(t, want, have, "%+v", f)
	require.Equal(t, want, charted, "%+v", f)
}

func rankByScan(reports []report.Report, f filter.Filter) []ToolRank {
	ranks := []ToolRank{}
	for _, tool := range []string{"tool0", "tool1", "tool2"} {
		failing, unresolved := f, f
		failing.Tool, failing.UnresolvedTool = tool, ""
		unresolved.Tool, unresolved.UnresolvedTool = "", tool
		if runs := len(scan(reports, failing)); runs > 0 {
			ranks = append(ranks, ToolRank{tool, int64(len(scan(reports, unresolved))), int64(runs)})
		}
	}
	slices.SortStableFunc(ranks, func(a, b ToolRank) int {
		return cmp.Or(cmp.Compare(b.UnresolvedRuns, a.UnresolvedRuns), cmp.Compare(b.FailingRuns, a.FailingRuns))
	})
	return ranks
}

func TestCountsVisitSingleRunsOnlyAtTheEdges(t *testing.T) {
	f := filter.Filter{Since: sample.Start.Add(61 * time.Second), Until: sample.Now.Add(-61 * time.Second)}
	var single time.Duration
	for _, part := range cover(intervalOf(&f), Grains) {
		if part.grain == 0 {
			single += time.Duration(part.to-part.from) * time.Millisecond
		}
	}
	assert.Equal(t, 2*(5*time.Minute-61*time.Second), single)
	assert.Len(t, cover(intervalOf(&filter.Filter{}), Grains), 1)
}
