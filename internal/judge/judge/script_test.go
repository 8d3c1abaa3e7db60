package judge_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/component/componenttest"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// script is a run and what its report must say: "verdict/reason", then
// path=value for any other fields of the JSON report.
type script struct {
	name string
	run  agenttest.Step
	want string
}

type rules struct {
	tools      []classify.Rule
	finalTools []string
	settings   judge.Settings
	loss       vocab.Loss
}

var defaults = rules{settings: judge.Settings{MaxEvidence: 20}}

type logSink struct{ log codec.Log }

func (*logSink) Tracked(vocab.TraceID) bool { return true }
func (s *logSink) Keep(r *record.Record)    { s.log.Add(r) }

func (r rules) judge(t *testing.T, step agenttest.Step) *judge.Judgement {
	t.Helper()
	reader, err := intake.New(intake.Settings{Ignore: []string{`span.attributes["side"] == true`}, Classify: classify.Settings{Tools: r.tools, FinalTools: r.finalTools}}, componenttest.NewNopTelemetrySettings())
	require.NoError(t, err)
	var sink logSink
	reader.Read(t.Context(), agenttest.Batch(step.Spans(1, agenttest.Past)...), &sink)
	runs := assemble.Runs(sink.log.Snapshot().AppendTo(nil, agenttest.TraceID(1)))
	require.Len(t, runs, 1)
	return r.settings.Judge(runs[0], r.loss)
}

func (r rules) check(t *testing.T, scripts []script) {
	t.Helper()
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			report := r.judge(t, s.run).Report
			text, err := json.Marshal(report)
			require.NoError(t, err)

			want := strings.Fields(s.want)
			assert.Equal(t, want[0], fmt.Sprintf("%s/%s", report.Verdict, report.Reason), report.Summary)
			for _, field := range want[1:] {
				path, value, _ := strings.Cut(field, "=")
				assert.Equal(t, value, shorten(gjson.GetBytes(text, path).String()), path)
			}
			assert.Equal(t, report.Verdict == vocab.VerdictUnknown, report.Hint != "", "a hint goes with unknown")
			tool, llm, failures := report.Tool, report.LLM, report.Failures
			assert.Equal(t, tool.Calls, tool.OK+tool.Error+tool.Uncertain+tool.Waiting+tool.Denied+tool.Cancelled)
			assert.Equal(t, llm.Calls, llm.OK+llm.Warning+llm.Error+llm.Cancelled)
			assert.Equal(t, failures.Total, failures.Redone+failures.Tolerated+failures.Unverified+failures.Unresolved)
			assert.Equal(t, failures.Total, tool.Error+tool.Uncertain)
		})
	}
}

// shorten writes a span id as the number of its step, such as #3.
func shorten(value string) string {
	if number, isID := strings.CutPrefix(value, "00000000000000"); isID {
		return "#" + strings.TrimPrefix(number, "0")
	}
	return value
}

func (*logSink) Ask(record.Question) {}
