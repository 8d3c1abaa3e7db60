package classify

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/expr"
)

func requested(t *testing.T, settings Settings, calls ...dialect.Call) *Worker {
	t.Helper()
	classifier, err := New(settings, expr.NewParser(componenttest.NewNopTelemetrySettings()))
	require.NoError(t, err)
	w := classifier.NewWorker()
	w.Classify(t.Context(), new(record.Record), &dialect.Observation{Kind: record.KindLLM, Requests: calls}, Stated{}, expr.Span{})
	return w
}

func TestEarlierRequestsChangeNoRecord(t *testing.T) {
	var calls []dialect.Call
	for _, name := range []string{"write_file", "read_file", "bash", "call_tool"} {
		for _, arguments := range []string{
			`{"path":"a.md","mode":1}`, `{'path': 'a.md'}`, `{"path":"a.m`, `{}`, ``, `a.md`,
			`{"command":"pytest tests/a.py -k fast"}`, `{"command":"go test ./x"}`, `{"command":"make test","run_in_background":true}`,
			`{"name":"send_mail","arguments":{"to":"a@example.com"}}`,
		} {
			calls = append(calls, dialect.Call{Tool: name, ID: "asked", Arguments: recorded(arguments)})
		}
	}
	settings := Settings{Excerpts: true}
	for _, call := range calls {
		// Another span reuses the memory that the request was read into.
		w := requested(t, settings, call)
		other := toolSpan("bash", `{"command":"jest b.js -t slow","run_in_background":true}`)
		w.Classify(t.Context(), new(record.Record), &other, Stated{}, expr.Span{})
		refused := dialect.Ending{Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments, Message: "unknown field mode"}
		for _, ending := range []dialect.Ending{refused, {}} {
			for _, ran := range append([]dialect.Call{call}, calls...) {
				ran.ID = "ran"
				obs := dialect.Observation{Kind: record.KindTool, Call: ran, Ending: ending}
				var got record.Record
				w.Classify(t.Context(), &got, &obs, Stated{}, expr.Span{})
				want := classified(t, settings, obs, Stated{})
				if len(want.Tool.Action.Arguments)+len(got.Tool.Action.Arguments) == 0 {
					want.Tool.Action.Arguments, got.Tool.Action.Arguments = nil, nil
				}
				require.Equal(t, want, got, "%v after %v", ran, call)
			}
		}
	}
}

func TestARequestedCommandIsNotParsedAgain(t *testing.T) {
	obs := toolSpan("bash", `{"command":"cd app && go test ./... | tail"}`)
	w := requested(t, Settings{}, obs.Call)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var rec record.Record
		w.Classify(t.Context(), &rec, &obs, Stated{}, expr.Span{})
	}))
}
