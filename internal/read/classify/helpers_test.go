package classify

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/expr"
)

func recorded(text string) dialect.Payload { return dialect.Payload{Text: text, Recorded: true} }

func toolSpan(name, arguments string) dialect.Observation {
	return dialect.Observation{Kind: record.KindTool, Call: dialect.Call{Tool: name, Arguments: recorded(arguments)}}
}

// classified uses a new Worker, so that the record stays valid.
func classified(tb testing.TB, settings Settings, obs dialect.Observation, stated Stated) record.Record {
	tb.Helper()
	classifier, err := New(settings, expr.NewParser(componenttest.NewNopTelemetrySettings()))
	require.NoError(tb, err)
	span := expr.Span{Resource: ptrace.NewResourceSpans(), Scope: ptrace.NewScopeSpans(), Span: ptrace.NewSpan()}
	span.Span.Attributes().PutInt("code", 409)
	var rec record.Record
	classifier.NewWorker().Classify(tb.Context(), &rec, &obs, stated, span)
	return rec
}

func actionOf(tb testing.TB, name, arguments string, rules ...Rule) record.Action {
	tb.Helper()
	return classified(tb, Settings{Tools: rules}, toolSpan(name, arguments), Stated{}).Tool.Action
}

func requestOf(tb testing.TB, name string, arguments dialect.Payload) record.Request {
	tb.Helper()
	obs := dialect.Observation{Kind: record.KindLLM, Requests: []dialect.Call{{Tool: name, Arguments: arguments}}}
	return classified(tb, Settings{}, obs, Stated{}).LLM.Requests[0]
}
