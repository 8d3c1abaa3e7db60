package dialect

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func chatWithHistory(turns int) attrs {
	turn := `{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"save","arguments":{"path":"a.md"}}]},` +
		`{"role":"tool","parts":[{"type":"tool_call_response","id":"1","response":"` + strings.Repeat("a line of the result\\n", 40) + `"}]}`
	return with(usualSpans["chat"].attrs, attrs{
		"gen_ai.input.messages":  "[" + strings.Repeat(turn+",", turns-1) + turn + "]",
		"gen_ai.output.messages": `[{"role":"assistant","parts":[{"type":"tool_call","id":"2","name":"save","arguments":{"path":"a.md"}}]}]`,
	})
}

var usualSpans = map[string]example{
	"http": {scope: "go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp", name: "GET /orders", attrs: attrs{
		"http.request.method": "GET", "http.route": "/orders", "http.response.status_code": 200, "url.path": "/orders", "url.scheme": "https",
		"server.address": "shop", "server.port": 443, "network.protocol.version": "1.1", "user_agent.original": "curl", "client.address": "::1",
	}},
	"chat": {name: "chat m", attrs: with(chatAttrs, attrs{
		"gen_ai.provider.name": "openai", "gen_ai.request.model": "m", "gen_ai.response.id": "r", "gen_ai.conversation.id": "c",
		"gen_ai.response.finish_reasons": []any{"tool_calls"}, "gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 20,
	})},
	"tool": {name: "execute_tool save", attrs: with(toolAttrs, attrs{
		"gen_ai.tool.call.id": "1", "gen_ai.tool.type": "function", "gen_ai.tool.call.result": strings.Repeat("x", 768),
		"gen_ai.tool.call.arguments": `{"path":"a.md","content":"` + strings.Repeat("x", 230) + `"}`,
	})},
}

func measuredSpans() map[string]example {
	spans := maps.Clone(usualSpans)
	spans["chat-1KB-prompt"] = example{attrs: chatWithHistory(1)}
	spans["chat-1MB-prompt"] = example{attrs: chatWithHistory(1000)}
	spans["chat-1MB-structured"] = structured(spans["chat-1MB-prompt"])
	return spans
}

func BenchmarkRead(b *testing.B) {
	spans := measuredSpans()
	for _, name := range slices.Sorted(maps.Keys(spans)) {
		b.Run(name, func(b *testing.B) {
			e := spans[name]
			scope, span := e.build(b)
			var reader Reader
			b.ReportAllocs()
			for b.Loop() {
				reader.Read(scope, span)
			}
		})
	}
}

func TestUsualSpansDoNotAllocate(t *testing.T) {
	for name, e := range measuredSpans() {
		scope, span := e.build(t)
		var reader Reader
		allowed := 0.0
		if name == "chat-1MB-structured" {
			allowed = 6 // the arguments of two calls, and buffers that the race detector drops
		}
		assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { reader.Read(scope, span) }), allowed, name)
	}
}

func TestRegistry(t *testing.T) {
	require.LessOrEqual(t, len(dialects), 64, "dialectSet needs more bits")
	names := map[string]bool{}
	for _, d := range dialects {
		assert.False(t, names[d.name], "%s is registered twice", d.name)
		names[d.name] = true
		assert.Equal(t, d.read != nil, len(d.markers)+len(d.scopes)+len(d.namePrefixes) > 0, "%s needs both a trigger and read", d.name)
	}
	for k := 1; k < keyCount; k++ {
		assert.Equal(t, key(k), keyOf(keyNames[k]))
	}
}

// FuzzRead puts a text in place of one attribute, or the error, of each producer's spans.
func FuzzRead(f *testing.F) {
	var examples []example
	for _, group := range []map[string]example{genAIExamples, documentedExamples, variantExamples, measuredSpans()} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			e := group[name]
			for attribute, value := range e.attrs {
				if text, ok := value.(string); ok && len(text) < 4096 {
					f.Add(uint8(len(examples)), uint16(keyOf(attribute)), text[:len(text)*3/4])
					f.Add(uint8(len(examples)), uint16(keyOf(attribute)), text)
				}
			}
			examples = append(examples, e)
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, attribute uint16, text string) {
		e := examples[int(index)%len(examples)]
		if name := keyNames[attribute%maxKeys]; name == "" {
			e.message = text
		} else {
			e.attrs = with(attrs{name: ""}, e.attrs)
			e.attrs[name] = text
		}
		o := new(Reader).Read(e.build(t))
		require.NotEqual(t, vocab.OutcomeNone, o.Ending.Outcome)
		require.LessOrEqual(t, len(o.Requests), record.MaxRequests+1)
		require.LessOrEqual(t, len(o.Answers), record.MaxAnswers)
		require.GreaterOrEqual(t, o.Usage.Input, o.Usage.CacheRead+o.Usage.CacheWrite)
		require.GreaterOrEqual(t, o.Usage.Cost, 0.0)
	})
}
