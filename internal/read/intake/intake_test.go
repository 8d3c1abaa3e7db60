package intake

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/wire"
)

type attributes = map[string]any

// recorder tracks a trace once it has been given a record of it.
type recorder []record.Record

func (r *recorder) Tracked(trace vocab.TraceID) bool {
	return slices.ContainsFunc(*r, func(rec record.Record) bool { return rec.Trace == trace })
}

func (r *recorder) Keep(rec *record.Record) {
	kept := *rec
	kept.Tool.Action.Arguments = slices.Clone(rec.Tool.Action.Arguments)
	*r = append(*r, kept)
}

// batch returns one trace, whose spans are numbered from 1.
func batch(tb testing.TB, spans ...attributes) ptrace.Traces {
	tb.Helper()
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "shop")
	list := resource.ScopeSpans().AppendEmpty().Spans()
	for i, attrs := range spans {
		span := list.AppendEmpty()
		span.SetTraceID(pcommon.TraceID{1})
		span.SetSpanID(pcommon.SpanID{byte(i + 1)})
		span.SetStartTimestamp(10)
		span.SetEndTimestamp(20)
		require.NoError(tb, span.Attributes().FromRaw(attrs))
	}
	return traces
}

func spanAt(traces ptrace.Traces, i int) ptrace.Span {
	return traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(i)
}

func tool(name string, arguments, result any) attributes {
	return attributes{
		"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name,
		"gen_ai.tool.call.arguments": arguments, "gen_ai.tool.call.result": result,
	}
}

func agent() attributes {
	return attributes{"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "coder"}
}

func with(attrs attributes, key string, value any) attributes {
	attrs[key] = value
	return attrs
}

func newReader(tb testing.TB, settings Settings) *Reader {
	tb.Helper()
	reader, err := New(settings, componenttest.NewNopTelemetrySettings())
	require.NoError(tb, err)
	return reader
}

func read(tb testing.TB, settings Settings, traces ptrace.Traces) (records recorder) {
	tb.Helper()
	newReader(tb, settings).Read(tb.Context(), traces, &records)
	return records
}

func added(span ptrace.Span) attributes {
	found := attributes{}
	for key, value := range span.Attributes().All() {
		if name, ok := strings.CutPrefix(key, wire.Prefix+"call."); ok {
			found[name] = value.AsRaw()
		}
	}
	return found
}

func TestErrorsNameTheirKeys(t *testing.T) {
	_, err := New(Settings{
		RunID: []string{"span.name", "nonsense("}, Ignore: []string{`attributes["a"] == 1`}, CopyAttributes: []string{""},
		Classify: classify.Settings{CheckCommands: []string{"(", ""}, Tools: []classify.Rule{
			{},
			{Name: "[", Target: []string{"a..b"}},
			{Name: "a", FailedWhen: []string{"=="}, OKWhen: []string{"true", `set(span.name, "a")`}, TolerateWhen: []string{""}},
		}},
	}, componenttest.NewNopTelemetrySettings())
	for _, key := range []string{
		"run_id[1]", "ignore[0]", "copy_attributes[0]", "check_commands[0]", "check_commands[1]", "tools[0].name", "tools[1].name",
		"tools[1].target[0]", "tools[2].failed_when[0]", "tools[2].ok_when[1]", "tools[2].tolerate_when[0]",
	} {
		assert.ErrorContains(t, err, key+": ")
	}
}

func TestPlainSpansAreKeptLastAndOnlyInTrackedTraces(t *testing.T) {
	traces := batch(t, attributes{"url.path": "/"}, attributes{"url.path": "/"}, agent(), with(agent(), wire.AttrVerdict, "clean"))
	spanAt(traces, 1).SetTraceID(pcommon.TraceID{2})
	spanAt(traces, 3).SetName("verdict clean")
	records := read(t, Settings{}, traces)
	require.Len(t, records, 2)
	assert.Equal(t, []record.Kind{record.KindAgent, record.KindPlain}, []record.Kind{records[0].Kind, records[1].Kind})
	assert.Equal(t, vocab.SpanID{1}, records[1].ID)
	assert.Equal(t, "shop", records[1].Service)
	assert.Equal(t, attributes{"service.name": "shop"}, wire.Unpack(records[1].Resource).AsRaw())
}

func TestEnrichment(t *testing.T) {
	for _, markErrors := range []bool{false, true} {
		traces := batch(t, tool("write_file", "{}", "Error: no"), with(tool("get_a", "{}", "ok"), wire.AttrCallCause, "status"),
			attributes{"gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": []any{"length"}}, agent())
		first := read(t, Settings{MarkErrors: markErrors}, traces)
		for i, want := range []attributes{
			{"kind": "tool", "outcome": "error", "cause": "result", "effect": "write"},
			{"kind": "tool", "outcome": "ok", "effect": "read"},
			{"kind": "llm", "outcome": "warning", "cause": "truncated"},
			{},
		} {
			assert.Equal(t, want, added(spanAt(traces, i)))
			assert.Equal(t, markErrors && i == 0, spanAt(traces, i).Status().Code() == ptrace.StatusCodeError)
		}
		assert.False(t, first[0].Result.ShowsError)
		// A retry inside the collector sends the same, now enriched, spans again.
		first[0].Result.ShowsError = markErrors
		assert.Equal(t, first, read(t, Settings{MarkErrors: markErrors}, traces))
	}
}

func TestAnnotateLeavesRecordsAlone(t *testing.T) {
	spans := []attributes{
		tool("write_file", "{}", "Error: no"), tool("get_a", "{}", "ok"),
		with(tool("send", "{}", "ok"), wire.AttrCallDeclared, "waiting"),
		with(tool("get_b", "{}", "ok"), wire.AttrCallOutcome, "error"),
	}
	all := read(t, Settings{MarkErrors: true}, batch(t, spans...))
	for mode, want := range map[Annotate][]any{
		AnnotateAll:      {"error", "ok", "waiting", "ok"},
		AnnotateFailures: {"error", nil, "waiting", "ok"},
		AnnotateNone:     {nil, nil, nil, "error"},
	} {
		traces := batch(t, spans...)
		assert.Equal(t, all, read(t, Settings{Annotate: mode, MarkErrors: true}, traces))
		for i := range spans {
			assert.Equal(t, want[i], added(spanAt(traces, i))["outcome"], "mode %d, span %d", mode, i)
		}
		assert.Equal(t, ptrace.StatusCodeError, spanAt(traces, 0).Status().Code())
	}
}

func TestAResourceIsPackedOnce(t *testing.T) {
	known := knownOrigins{}
	resourceOf := func(attrs attributes) pcommon.Resource {
		resource := pcommon.NewResource()
		require.NoError(t, resource.Attributes().FromRaw(attrs))
		return resource
	}
	shop := resourceOf(attributes{"service.name": "shop"})
	known.get(shop)
	assert.Zero(t, testing.AllocsPerRun(10, func() { known.get(shop) }))
	// The first three have equal hashes.
	for _, attrs := range []attributes{{"a": []any{"x"}}, {"a": []any{"y"}}, {"b": true}, {"host.name": "shop"}} {
		assert.Equal(t, attrs, wire.Unpack(known.get(resourceOf(attrs)).packed).AsRaw())
	}
	for pid := range 3 * maxKnownOrigins {
		known.get(resourceOf(attributes{"process.pid": pid}))
		require.LessOrEqual(t, len(known), maxKnownOrigins)
	}
}

func TestInputs(t *testing.T) {
	records := read(t, Settings{}, batch(t,
		attributes{wire.AttrInteractionID: 7, wire.AttrInteractionState: "Modified", wire.AttrInteractionFields: []any{"a", "b"}},
		attributes{wire.AttrStepsCompleted: "3", wire.AttrStepsTotal: 4.0, wire.AttrRunID: 42},
		with(with(tool("a", "{}", "ok"), wire.AttrCallReplay, true), wire.AttrCallDeclared, "denied"),
		attributes{wire.AttrStepsTotal: -1, wire.AttrInteractionState: "unheard of"},
		attributes{wire.AttrCallOutcome: "error"},
	))
	assert.Equal(t, record.KindSignal, records[0].Kind)
	assert.Equal(t, vocab.InteractionModified, records[0].Interaction.State)
	assert.NotZero(t, records[0].Interaction.ID)
	assert.EqualValues(t, 2, records[0].Interaction.ModifiedFields)
	assert.Equal(t, record.Progress{Completed: 3, Total: 4, HasCompleted: true, HasTotal: true}, records[1].Progress)
	assert.Equal(t, "42", records[1].RunID)
	assert.True(t, records[2].Tool.Replay)
	assert.Equal(t, vocab.OutcomeDenied, records[2].Result.Outcome)
	assert.Zero(t, records[3].Progress)
	assert.Zero(t, records[3].Interaction)
	assert.Equal(t, record.KindPlain, records[4].Kind)
}

func TestModifiedFields(t *testing.T) {
	for _, value := range []any{2, "2", "a,b", `["a,b","c"]`, []any{"a", "b"}} {
		records := read(t, Settings{}, batch(t, attributes{wire.AttrInteractionFields: value}))
		assert.EqualValues(t, 2, records[0].Interaction.ModifiedFields, value)
	}
}

func TestRunIDs(t *testing.T) {
	records := read(t, Settings{RunID: []string{`span.attributes["job"]`, `resource.attributes["service.name"]`}},
		batch(t, with(with(agent(), "job", "b"), wire.AttrRunID, "a"), with(agent(), "job", 7), with(agent(), "job", ""), attributes{"job": "c"}))
	for i, want := range []string{"a", "7", "shop", "c"} {
		assert.Equal(t, want, records[i].RunID)
	}
}

func TestIgnoredSpansAreNoEvidence(t *testing.T) {
	settings := Settings{Ignore: []string{`span.attributes["side"] == true`}, MarkErrors: true}
	sideAgent := with(agent(), "side", true)
	assert.Empty(t, read(t, settings, batch(t, sideAgent)))
	assert.Equal(t, record.KindPlain, read(t, settings, batch(t, sideAgent, agent()))[1].Kind)

	traces := batch(t, with(tool("write_file", "{}", "Error: no"), "side", true))
	ignored := read(t, settings, traces)[0]
	assert.Equal(t, record.KindIgnoredTool, ignored.Kind)
	assert.Equal(t, record.Result{Outcome: vocab.OutcomeOK}, ignored.Result)
	assert.Empty(t, added(spanAt(traces, 0)))
}

func TestExpressionErrorsAreFalseAndSilent(t *testing.T) {
	core, logs := observer.New(zap.DebugLevel)
	telemetry := componenttest.NewNopTelemetrySettings()
	telemetry.Logger = zap.New(core)
	reader, err := New(Settings{
		Ignore: []string{`ParseJSON(span.attributes["note"])["a"] == 1`},
		RunID:  []string{`Substring(span.attributes["note"], 50, 1)`, `span.attributes["note"]`},
	}, telemetry)
	require.NoError(t, err)
	var records recorder
	reader.Read(t.Context(), batch(t, with(agent(), "note", "private")), &records)
	assert.Equal(t, "private", records[0].RunID)
	assert.Zero(t, logs.Len())
}

func TestCopiedAttributesAndAgentNames(t *testing.T) {
	top := with(with(agent(), "source", "web"), "large", strings.Repeat("x", maxValue+1))
	rec := read(t, Settings{CopyAttributes: []string{"source", "large", "absent"}}, batch(t, top))[0]
	assert.Equal(t, attributes{"source": "web"}, wire.Unpack(rec.Copied).AsRaw())
	assert.Equal(t, "coder", rec.Agent)
	assert.Empty(t, read(t, Settings{OmitAgentNames: true}, batch(t, top))[0].Agent)
}

func TestConcurrentReadsAgree(t *testing.T) {
	reader := newReader(t, Settings{Ignore: []string{`span.name == "a"`}})
	var spans []attributes
	for i := range 200 {
		spans = append(spans, tool(fmt.Sprint("write_", i%7), fmt.Sprintf(`{"path":"a\\%d"}`, i), `"Error: no"`))
	}
	want := read(t, Settings{}, batch(t, spans...))
	var readers sync.WaitGroup
	for range 4 {
		traces := batch(t, spans...)
		readers.Go(func() {
			var records recorder
			reader.Read(t.Context(), traces, &records)
			assert.Equal(t, want, records)
		})
	}
	readers.Wait()
}

func (*recorder) Ask(record.Question) {}
