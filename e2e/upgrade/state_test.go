package upgrade

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// stored is every value that the API gives for the runs in the store, by route and path.
func (n node) stored() map[string]string {
	routes, values := []string{"/runs?limit=500", "/runs?limit=500&verdict=failed", "/runs?limit=500&unresolved_tool=write_file", "/tools"}, map[string]string{}
	for _, report := range n.reports(n.t) {
		run := "/runs/" + url.PathEscape(report.Get("run.id").Str)
		routes = append(routes, run, run+"/calls")
	}
	for _, route := range routes {
		walk(n.get(n.t, route), route+" ", gjson.Result.String, func(at string, scalar gjson.Result) { values[at] = scalar.String() })
	}
	return values
}

func TestTheStoreOpensWhole(t *testing.T) {
	old, sink := release(t), harness.StartSink(t)
	before := start(t, old, old, "", sink)
	before.replay(old)
	want := before.stored()
	before.Kill()

	after := start(t, current, current, before.Dir, sink)
	got := after.stored()
	for at, value := range want {
		require.Equal(t, value, got[at], at)
	}
	assert.NotEmpty(t, after.get(t, "/problems").Get("problems").Array(), "problems of the stored runs")
	t.Logf("%d values of %d runs are unchanged", len(want), len(after.reports(t)))
}

// A straddler is a run with spans on both sides of the upgrade.
type straddler struct {
	name          string
	before, after []ptrace.Span
	// interim is what the release says, if anything, and final the verdicts that may replace it.
	interim string
	final   []string
}

func straddlers() []straddler {
	// cut sends a run's first model call and first step before the upgrade.
	cut := func(name string, trace uint64, script Step, final ...string) straddler {
		spans := script.Spans(trace, Past)
		return straddler{name: name, before: spans[:2], after: spans[2:], final: final}
	}
	resume := func(name string, trace uint64, paused Step, final string) straddler {
		const key = "gen_ai.conversation.id"
		return straddler{
			name, paused.With(key, name).Spans(trace, Past),
			Run(Write("a.txt")).With(key, name).Spans(trace+1, Past.Add(time.Hour)), "waiting",
			[]string{final},
		}
	}
	late := Run(FailedWrite("a.txt")).Spans(1010, Past)
	return []straddler{
		// Hashes of two releases need not be comparable, but then the run must say so.
		cut("redone", 1001, Run(FailedWrite("a.txt"), Write("a.txt")), "recovered", "unknown"),
		cut("not redone", 1002, Run(FailedWrite("a.txt"), Write("b.txt")), "failed", "unknown"),
		cut("fails afterwards", 1003, Run(Write("a.txt"), FailedWrite("b.txt")), "failed"),
		resume("approved", 1004, Run(PausedWrite("a.txt")), "clean"),
		resume("failed before its pause", 1006, Run(Tool("send_mail", `{"to":"a"}`, "").Failed("refused"), PausedWrite("a.txt")), "failed"),
		{"a late failure", slices.Concat(late[:1], late[2:]), late[1:2], "clean", []string{"failed"}},
	}
}

func (n node) awaitVerdict(s straddler, revision int64, verdicts ...string) {
	n.t.Helper()
	harness.Eventually(n.t, func(c *assert.CollectT) {
		report := n.get(c, "/runs/"+s.before[0].TraceID().String())
		assert.Contains(c, verdicts, report.Get("verdict").Str, "%s: %s", s.name, report.Get("reason"))
		assert.Equal(c, revision, report.Get("revision").Int(), s.name)
		assert.NotEqual(c, "evidence_lost", report.Get("reason").Str, s.name)
	})
}

func TestRunsAndABacklogOutlastTheUpgrade(t *testing.T) {
	old := release(t)
	for name, config := range map[string]checkout{"old config": old, "new config": current} {
		t.Run(name, func(t *testing.T) {
			runs, sink := workload.Runs(1, 1, 200), harness.StartSink(t)
			ended, open := runs[:100], runs[100:]
			sink.SetMode(harness.Refuse)
			before := start(t, old, old, "", sink)
			before.send(slices.Concat(workload.Whole(ended), workload.Heads(open)))
			judged := len(ended)
			for _, s := range straddlers() {
				before.send(s.before)
				if s.interim != "" {
					before.awaitVerdict(s, 1, s.interim)
					judged++
				}
			}
			harness.Eventually(t, func(c *assert.CollectT) { assert.Len(c, before.reports(c), judged) })
			before.Kill()

			sink.SetMode(harness.Accept)
			after := start(t, current, config, before.Dir, sink)
			workload.AwaitWhole(t, ended, sink)
			harness.Eventually(t, func(c *assert.CollectT) { assert.Zero(c, workload.MissingSpans(ended, sink), "the backlog") })
			after.Restart() // on what the new build has made of the old files
			after.send(slices.Concat(workload.Whole(ended), workload.Tails(open)))
			for _, s := range straddlers() {
				after.send(s.after)
				revision := int64(1)
				if s.interim != "" {
					revision++
				}
				after.awaitVerdict(s, revision, s.final...)
			}

			latest := workload.AwaitWhole(t, runs, sink)
			harness.Eventually(t, func(c *assert.CollectT) { assert.Zero(c, workload.MissingSpans(runs, sink)) })
			assert.Empty(t, workload.FalseAllClears(runs, sink.Verdicts()))
			assert.Len(t, after.reports(t), len(runs)+len(straddlers()))
			for _, run := range runs {
				require.EqualValues(t, 1, latest[run.Key].Revision, "a resend revised %v", run.Key)
				require.Equal(t, run.Want.String(), after.get(t, "/runs/"+run.Key.ID).Get("verdict").Str)
			}
		})
	}
}
