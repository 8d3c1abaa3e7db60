package census

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// runs says how many runs of an agent failed on each tool. The tools "clean", "unknown" and "loop" stand for those endings.
type runs map[string]int

func take(t *testing.T, agents map[string]runs) *Census {
	t.Helper()
	failOn, err := report.ParseSelection(report.DefaultFailOn())
	require.NoError(t, err)
	census := New(failOn)
	for name, counts := range agents {
		for tool, count := range counts {
			r := report.Report{Verdict: vocab.VerdictFailed, Reason: vocab.ReasonUnresolvedAction, Run: report.Run{Agent: name}}
			switch tool {
			case "clean":
				r.Verdict, r.Reason = vocab.VerdictClean, vocab.ReasonClean
			case "unknown":
				r.Verdict, r.Reason = vocab.VerdictUnknown, vocab.ReasonUnverifiedRedo
			case "loop":
				r.Verdict, r.Reason = vocab.VerdictDegraded, vocab.ReasonLoop
			}
			if problem.Concerns(r.Verdict) {
				problem.Add(&r, report.ProblemDetail{Tool: tool})
			}
			for range count {
				census.Add(&r)
			}
		}
	}
	return census
}

func TestWhatFailsAComparison(t *testing.T) {
	baseline := take(t, map[string]runs{"a": {"pay": 3, "clean": 97}, "b": {"clean": 900}})
	for name, tt := range map[string]struct {
		now  runs
		want []string
	}{
		"the same, without the other agent": {runs{"pay": 3, "clean": 97}, nil},
		"a rise that chance explains":       {runs{"pay": 6, "clean": 94}, nil},
		"more runs, at the same rate":       {runs{"pay": 30, "clean": 970}, nil},
		"a real rise":                       {runs{"pay": 14, "clean": 86}, []string{"worse pay"}},
		"a new problem, once":               {runs{"pay": 3, "mail": 1, "clean": 96}, []string{"new mail"}},
		"a new problem outside fail-on":     {runs{"loop": 50, "clean": 50}, nil},
		"evidence has gone":                 {runs{"unknown": 100}, []string{"new "}},
	} {
		var got []string
		for _, p := range take(t, map[string]runs{"a": tt.now}).Summary(baseline).Problems {
			if p.Fails {
				got = append(got, string(p.Baseline.Change)+" "+p.Tool)
			}
		}
		assert.Equal(t, tt.want, got, name)
	}
}

func TestFisher(t *testing.T) {
	// The lady tasting tea, with four and with three cups right.
	assert.InDelta(t, 1.0/70, fisher(4, 4, 0, 4), 1e-12)
	assert.InDelta(t, 17.0/70, fisher(3, 4, 1, 4), 1e-12)
	assert.InDelta(t, 1, fisher(5, 5, 9, 9), 1e-12)
}
