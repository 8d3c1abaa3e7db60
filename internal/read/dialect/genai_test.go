package dialect

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
)

var genAIExamples = map[string]example{
	"http":       {attrs: attrs{"http.request.method": "GET", "session.id": "s", "model": "x", "metadata": "{}"}, want: "plain ok"},
	"embeddings": {attrs: attrs{"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "m"}, want: "genai step ok"},
	"agent": {
		attrs: with(agentAttrs, attrs{"gen_ai.agent.name": "coder", "gen_ai.conversation.id": "c", "gen_ai.usage.input_tokens": 9}),
		want:  "genai agent ok agent=coder conversation=c tokens=9/0/0/0",
	},
	"tool": {
		attrs: with(toolAttrs, attrs{"gen_ai.tool.call.id": "1", "gen_ai.tool.call.arguments": attrs{"path": "a"}, "gen_ai.tool.call.result": "done"}),
		want:  `genai tool ok save#1({"path":"a"}) -> done`,
	},
	"tool named by its span": {name: "execute_tool save", attrs: attrs{"gen_ai.operation.name": "execute_tool"}, want: "genai tool ok save(?)"},
	"redacted arguments":     {attrs: with(toolAttrs, attrs{"gen_ai.tool.call.arguments": "[REDACTED]"}), want: "genai tool ok save(?)"},
	"cut arguments":          {attrs: with(toolAttrs, attrs{"gen_ai.tool.call.arguments": `{"path": "a...`}), want: "genai tool ok save(cut)"},
	"gateway with no operation": {
		attrs: attrs{"gen_ai.request.model": "m", "gen_ai.usage.prompt_tokens": "10", "gen_ai.usage.completion_tokens": 2.0, "gen_ai.usage.cost": 0},
		want:  "genai llm ok model=m tokens=10/2/0/0 cost=0",
	},
	"input includes cache": {
		attrs: with(chatAttrs, attrs{"gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read.input_tokens": 60, "gen_ai.usage.cache_write.input_tokens": 10}),
		want:  "genai llm ok tokens=100/0/60/10",
	},
	"input smaller than cache": {
		attrs: with(chatAttrs, attrs{"gen_ai.usage.input_tokens": 5, "gen_ai.usage.cache_creation.input_tokens": 60}),
		want:  "genai llm ok tokens=65/0/0/60",
	},
	"total shows that input excludes cache": {
		attrs: with(chatAttrs, attrs{"gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read_input_tokens": 60, "gen_ai.usage.total_tokens": 160}),
		want:  "genai llm ok tokens=160/0/60/0",
	},
	"nonsense counts": {
		attrs: with(chatAttrs, attrs{"gen_ai.usage.input_tokens": -5, "gen_ai.usage.output_tokens": math.NaN(), "operation.cost": "Inf"}),
		want:  "genai llm ok",
	},
	"messages in an event": {
		attrs: chatAttrs,
		events: []event{{detailsEvent, attrs{"gen_ai.output.messages": []any{
			attrs{"finish_reason": "tool_call", "parts": []any{attrs{"type": "tool_call", "name": "save", "arguments": attrs{}}}},
		}}}},
		want: "genai llm ok finish=tools asks save({})",
	},
	"structured input messages": {
		attrs: with(chatAttrs, attrs{"gen_ai.input.messages": []any{
			attrs{"role": "tool", "parts": []any{attrs{"type": "tool_call_response", "id": "1", "response": "Error: no"}}},
		}}),
		want: `genai llm ok answers #1 -> Error: no`,
	},
	"mcp call":        {name: "tools/call save", attrs: attrs{"mcp.method.name": "tools/call", "error.type": "tool_error"}, want: "mcp tool error save(?)"},
	"mcp bad params":  {attrs: with(toolAttrs, attrs{"mcp.method.name": "tools/call", "error.type": "-32602"}), want: "mcp tool error:invalid_arguments save(?)"},
	"mcp other calls": {attrs: attrs{"mcp.method.name": "tools/list"}, want: "mcp step ok"},
}

func TestGenAI(t *testing.T) { check(t, genAIExamples) }

func TestFinishReasons(t *testing.T) {
	for want, spellings := range map[Finish][]any{
		FinishUnknown:   {"", "other", 7},
		FinishNormal:    {"stop", "endTurn", "COMPLETE", "pause_turn", "FinishReason.STOP"},
		FinishTools:     {"tool_calls", "tool-calls", "toolUse", `["tool_call"]`, "stop, tool_calls"},
		FinishTruncated: {"length", "MAX_TOKENS", []any{"stop", "max_output_tokens"}},
		FinishFiltered:  {"content-filter", "guardrail_intervened", "SAFETY", "refusal"},
		FinishCancelled: {"cancelled"},
		FinishError:     {"MALFORMED_FUNCTION_CALL", `["length", "error"]`},
	} {
		for _, spelling := range spellings {
			span := example{attrs: with(chatAttrs, attrs{"gen_ai.response.finish_reasons": spelling})}
			assert.Equal(t, want, new(Reader).Read(span.build(t)).Finish, "%v", spelling)
		}
	}
}

func readChat(t *testing.T, attribute, messages string) string {
	t.Helper()
	span := example{attrs: with(chatAttrs, attrs{attribute: messages})}
	return strings.TrimSpace(strings.TrimPrefix(describe(new(Reader).Read(span.build(t))), "genai llm ok"))
}

func TestReplyFormats(t *testing.T) {
	for want, replies := range map[string][]string{
		`finish=tools asks save#1({"a":1})`: {
			`[{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"save","arguments":{"a":1}}],"finish_reason":"tool_call"}]`,
			`{"choices":[{"message":{"content":null,"tool_calls":[{"id":"1","type":"function","function":{"name":"save","arguments":"{\"a\":1}"}}]},"finish_reason":"tool_calls"}]}`,
			`{"content":[{"type":"text","text":"ok"},{"type":"tool_use","id":"1","name":"save","input":{"a":1}}],"stop_reason":"tool_use"}`,
			`{"output":{"message":{"content":[{"toolUse":{"toolUseId":"1","name":"save","input":{"a":1}}}]}},"stopReason":"tool_use"}`,
			`{"generations":[[{"message":{"lc":1,"id":["AIMessage"],"kwargs":{"content":[{"type":"tool_use","id":"1","name":"save","input":{"a":1}}],
			  "tool_calls":[{"name":"save","args":{"a":1},"id":"1"}],"invalid_tool_calls":[],"response_metadata":{"stop_reason":"tool_use"}}}}]]}`,
		},
		`asks save#1({"a":1})`: {
			`{"output":[{"type":"function_call","id":"fc","call_id":"1","name":"save","arguments":"{\"a\":1}"}]}`,
			`{"candidates":[{"content":{"parts":[{"functionCall":{"id":"1","name":"save","args":{"a":1}}}]}}]}`,
		},
		`asks save({"a) asks load(?)`: {`[{"parts":[{"type":"tool_call","name":"save","arguments":"{\"a"},{"type":"tool_call","name":"load"}]}]`},
		"finish=normal": {
			`[{"parts":[{"type":"tool_call","id":"srvtoolu_1","name":"web_search"}],"finish_reason":"tool_call"}]`,
			`[{"parts":[{"type":"tool_call","name":"web_search","builtin":true}],"finish_reason":"tool_call"}]`,
		},
		"finish=truncated": {`{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[]}`},
		"": {
			`{"name":"save","arguments":{"a":1}}`,
			`{"verdict":"no","reason":"error"}`,
			`[{"parts":[{"type":"tool_call","name":"save","arguments":{"a":"cut off`,
			strings.Repeat(`{"content":[`, 100000),
		},
	} {
		for _, reply := range replies {
			assert.Equal(t, want, readChat(t, "gen_ai.output.messages", reply), "%.200s", reply)
		}
	}
}

func TestAnswerFormats(t *testing.T) {
	const ask = `{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"save"}]}`
	response := func(id, value string) string {
		return `{"role":"tool","parts":[{"type":"tool_call_response","id":"` + id + `","response":` + value + `}]}`
	}
	for want, tails := range map[string][]string{
		`answers save#1 -> "no"`:                          {response("1", `"no"`), `{"role":"tool","tool_call_id":"1","content":"no"}`},
		`answers #2 -> "done" answers save#1 -> {"ok":0}`: {response("1", `{"ok":0}`) + "," + response("2", `"done"`)},
		`answers save#1 error -> "no"`: {
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":"no","is_error":true}]}`,
			`{"lc":1,"type":"constructor","id":["ToolMessage"],"kwargs":{"content":"no","tool_call_id":"1","status":"error"}}`,
		},
		`answers save#1 error -> [{"text":"no"}]`: {
			`{"role":"user","content":[{"toolResult":{"toolUseId":"1","content":[{"text":"no"}],"status":"error"}}]}`,
		},
		`answers save#1 -> {"type":"text","value":"no"}`: {
			`{"role":"tool","content":[{"type":"tool-result","toolCallId":"1","output":{"type":"text","value":"no"}}]}`,
		},
		`answers save# -> {"error":"no"}`: {`{"role":"user","parts":[{"functionResponse":{"name":"save","response":{"error":"no"}}}]}`},
		"": {
			response("1", `"[REDACTED]"`),
			response("1", `"Error: no"`) + `,{"role":"assistant","parts":[]},{"role":"user","parts":[]}`,
			`{"role":"user","content":"Error: my build fails"}`,
		},
	} {
		for _, tail := range tails {
			history := `[{"role":"user","content":"` + strings.Repeat("long ", 50000) + `"},` + ask + "," + tail + "]"
			assert.Equal(t, want, readChat(t, "gen_ai.input.messages", history), tail)
		}
	}
}

func TestRequestsAreBounded(t *testing.T) {
	reply := "[" + strings.Repeat(`{"type":"tool_call","name":"save"},`, 1000) + "{}]"
	span := example{attrs: with(chatAttrs, attrs{"gen_ai.output.messages": reply})}
	flattened := attrs{"openinference.span.kind": "LLM"}
	for i := range 1000 {
		flattened["llm.output_messages.0.message.tool_calls."+strconv.Itoa(i)+".tool_call.function.name"] = "save"
	}
	for _, span := range []example{span, {attrs: flattened}} {
		requests := new(Reader).Read(span.build(t)).Requests
		require.Len(t, requests, record.MaxRequests+1)
		assert.Equal(t, UnreadRequests, requests[record.MaxRequests].Tool)
	}
}

func TestHasInputs(t *testing.T) {
	var reader Reader
	reader.Read((&example{attrs: attrs{"runfailure.run.id": "a"}}).build(t))
	assert.True(t, reader.HasInputs())
	reader.Read((&example{attrs: attrs{"runfailures": 1}}).build(t))
	assert.False(t, reader.HasInputs())
}
