package intake

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/wire"
)

// requireHarmless reads a value from every place that a producer controls.
func requireHarmless(t *testing.T, value any) {
	t.Helper()
	inputs := agent()
	for _, key := range []string{
		wire.AttrRunID, wire.AttrCallDeclared, wire.AttrCallTarget, wire.AttrCallReplay, wire.AttrInteractionID,
		wire.AttrInteractionState, wire.AttrInteractionFields, wire.AttrStepsTotal, "gen_ai.agent.name", "gen_ai.conversation.id",
	} {
		inputs[key] = value
	}
	traces := batch(t, tool("write_file", value, value), tool("bash", value, value), with(tool("", value, value), "gen_ai.tool.name", value),
		attributes{"gen_ai.operation.name": "chat", "gen_ai.request.model": value, "gen_ai.output.messages": value}, inputs)
	before := ptrace.NewTraces()
	traces.CopyTo(before)

	records := read(t, Settings{Classify: classify.Settings{Excerpts: true}}, traces)

	require.Len(t, records, traces.SpanCount())
	for i, rec := range records {
		require.Less(t, len(fmt.Sprint(rec)), 8<<10)
		if i < len(records)-1 {
			for name := range added(spanAt(traces, i)) {
				spanAt(traces, i).Attributes().Remove(wire.Prefix + "call." + name)
			}
		}
		require.True(t, spanAt(before, i).Attributes().Equal(spanAt(traces, i).Attributes()))
		require.Equal(t, spanAt(before, i).Status().Code(), spanAt(traces, i).Status().Code())
	}
}

func TestGarbageIsHarmless(t *testing.T) {
	const large = 10 << 20
	for name, value := range map[string]any{
		"broken":        `{"path": "a.md", "error": {"a": [`,
		"not UTF-8":     "Error: \xff\xfe\x00",
		"deep lists":    `{"path":` + strings.Repeat("[", 1<<20),
		"deep objects":  strings.Repeat(`{"result":`, 50_000) + "1" + strings.Repeat("}", 50_000),
		"deep MCP":      strings.Repeat(`{"structuredContent":`, 50_000),
		"deep shell":    `{"command":"` + strings.Repeat("$(", 30_000) + `make"}`,
		"deep keywords": `{"command":"` + strings.Repeat("if ", 20_000) + `make"}`,
		"long command":  `{"command":"make` + strings.Repeat(" a", 1<<19) + `"}`,
		"many members":  "{" + strings.Repeat(`"a":1,`, 100_000) + `"b":2}`,
		"backslashes":   `"` + strings.Repeat(`\`, 1<<20),
		"large text":    strings.Repeat("x", large),
		"large JSON":    `{"error":"` + strings.Repeat("x", large) + `"}`,
		"huge number":   `{"id":1e32767,"exit_code":99999999999999999999}`,
		"number":        -7.5,
		"bool":          true,
		"bytes":         []byte{0, 255},
		"list":          []any{1, nil, attributes{"a": "b"}},
		"nothing":       nil,
	} {
		t.Run(name, func(t *testing.T) { requireHarmless(t, value) })
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"command":"make | tail","path":"a","error":{"message":"timed out"}}`)
	f.Add(`[{"role":"assistant","parts":[{"type":"tool_call","name":"a","arguments":"{"}]}]`)
	f.Fuzz(func(t *testing.T, text string) { requireHarmless(t, text) })
}

func TestImpossibleSpansAreTamed(t *testing.T) {
	call := tool("write_file", "{}", "ok")
	traces := batch(t, call, call, call, call)
	spanAt(traces, 0).SetTraceID(pcommon.TraceID{})
	spanAt(traces, 1).SetSpanID(pcommon.SpanID{})
	spanAt(traces, 2).SetParentSpanID(spanAt(traces, 2).SpanID())
	spanAt(traces, 3).SetEndTimestamp(5)

	records := read(t, Settings{}, traces)

	require.Len(t, records, 3)
	assert.Equal(t, "ok", added(spanAt(traces, 0))["outcome"])
	assert.False(t, records[0].ID.IsZero())
	assert.Equal(t, records[0].ID, read(t, Settings{}, traces)[0].ID)
	assert.True(t, spanAt(traces, 1).SpanID().IsEmpty())
	assert.True(t, records[1].Parent.IsZero())
	assert.Equal(t, records[2].Start, records[2].End)
}

func TestLargeResourcesAreCutDown(t *testing.T) {
	traces := batch(t, agent())
	attrs := traces.ResourceSpans().At(0).Resource().Attributes()
	attrs.Clear()
	for i := range 100 {
		attrs.PutStr(fmt.Sprint("key", i), strings.Repeat("x", 900))
	}
	attrs.PutStr("service.name", "shop")
	rec := read(t, Settings{}, traces)[0]
	assert.LessOrEqual(t, len(rec.Resource), maxResource)
	assert.Equal(t, "shop", wire.Unpack(rec.Resource).AsRaw()["service.name"])
}
