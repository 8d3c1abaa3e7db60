package dialect

import (
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// These are forms that the captures lack, most of them the Python SDKs'.
var variantExamples = map[string]example{
	"adk merged": {scope: adkScope, name: "execute_tool (merged)", attrs: toolAttrs, want: "google-adk step ok"},
	"adk raised": {
		scope: adkScope, name: "execute_tool save",
		attrs: with(toolAttrs, attrs{"gen_ai.tool.call.id": "<not specified>", "gcp.vertex.agent.tool_call_args": `{"a":1}`}),
		want:  `google-adk tool error save({"a":1})`,
	},
	"adk long running": {
		scope: adkScope, attrs: with(toolAttrs, attrs{"gen_ai.tool.call.id": "<not specified>", "gen_ai.tool.type": "LongRunningFunctionTool"}),
		want: "google-adk tool waiting for-event save(?)",
	},
	"adk no arguments": {
		name: "execute_tool sync", attrs: attrs{"gcp.vertex.agent.tool_call_args": "{}", "gcp.vertex.agent.tool_response": `{"result": "done"}`},
		want: "google-adk tool ok sync({}) -> done",
	},
	"adk error code": {name: "call_llm", attrs: attrs{"gcp.vertex.agent.llm_response": `{"error_code":"503"}`}, want: "google-adk llm error"},
	"adk cut off":    {name: "call_llm", attrs: attrs{"gcp.vertex.agent.llm_response": `{"error_code":"MAX_TOKENS"}`}, want: "google-adk llm ok finish=truncated"},

	"strands interrupt": {scope: strandsPythonScope, attrs: toolAttrs, status: ptrace.StatusCodeOk, want: "strands tool waiting save(?)"},

	"openinference interrupt": {
		name: "save", attrs: attrs{"openinference.span.kind": "TOOL"}, status: ptrace.StatusCodeOk, exception: "langgraph.errors.GraphInterrupt",
		want: "openinference tool ok caught save(?)",
	},
	"openinference tool called agent": {
		attrs: attrs{
			"openinference.span.kind": "AGENT", "tool.name": "ask_agent", "input.value": "hi",
			"output.value": `content='exit code 1\nno' name='ask_agent' tool_call_id='1'`,
		},
		want: "openinference tool ok ask_agent#1(bare hi) -> exit code 1\nno",
	},
	"openinference node called agent": {
		name: "agent", attrs: attrs{"openinference.span.kind": "AGENT", "metadata": `{"langgraph_node": "agent"}`}, want: "openinference step ok",
	},
	"openinference decorator": {
		attrs: attrs{"openinference.span.kind": "TOOL", "tool.name": "save", "input.value": `{"args": [], "kwargs": {"a": 1}}`},
		want:  `openinference tool ok save({"a": 1})`,
	},
	"openinference refusal": {
		name: "LangGraph", attrs: attrs{"openinference.span.kind": "CHAIN", "input.value": "Command(resume={'approved': False})"},
		want: "openinference agent ok resumes answers # denied",
	},
	"openinference input about a resume": {
		name: "LangGraph", attrs: attrs{"openinference.span.kind": "CHAIN", "input.value": `{"resume": "cv.pdf"}`}, want: "openinference agent ok",
	},
	"openinference structured output": {
		attrs: attrs{
			"openinference.span.kind": "LLM", "llm.finish_reason": "tool_calls", "metadata": `{"ls_structured_output_format": {}}`,
			"llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "Plan",
		},
		want: "openinference llm ok finish=normal",
	},
	"openai agents handoff": {
		scope: "openinference.instrumentation.openai_agents",
		attrs: attrs{
			"openinference.span.kind": "LLM",
			"llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "transfer_to_billing",
			"output.value": `{"choices":[{"finish_reason":"tool_calls"}]}`,
		},
		want: "openinference llm ok",
	},
	"openai agents approval": {
		scope: "openinference.instrumentation.openai_agents",
		attrs: attrs{"openinference.span.kind": "TOOL", "tool.name": "save", "output.value": "FunctionToolResult(run_item=ToolApprovalItem())"},
		want:  "openinference tool waiting save(?) -> FunctionToolResult(run_item=ToolApprovalItem())",
	},

	"openllmetry tool": {
		attrs: attrs{
			"traceloop.span.kind": "tool", "traceloop.entity.name": "save",
			"traceloop.entity.input": `{"input_str": "x", "metadata": {"step": 2}, "inputs": {"a": 1}}`, "traceloop.entity.output": `{"output": "done", "kwargs": {}}`,
		},
		want: `openllmetry tool ok save({"a": 1}) -> done`,
	},
	"openllmetry old model": {
		attrs: attrs{
			"llm.request.type": "chat", "gen_ai.completion.0.finish_reason": "tool_calls",
			"gen_ai.completion.0.tool_calls.0.name": "save", "gen_ai.completion.0.tool_calls.0.arguments": "{}", "gen_ai.completion.0.tool_calls.1.name": "load",
		},
		want: "openllmetry llm ok finish=tools asks save({}) asks load(?)",
	},
	"openllmetry embedding": {attrs: attrs{"llm.request.type": "embedding", "gen_ai.request.model": "m", "gen_ai.system": "x"}, want: "openllmetry step ok"},

	"langfuse root under a dropped span": {
		attrs: attrs{"langfuse.observation.type": "span", "langfuse.internal.is_app_root": true}, hasParent: true, want: "langfuse agent ok",
	},
	"langfuse own mask": {name: "save", attrs: attrs{"langfuse.observation.type": "tool", "langfuse.observation.input": "xxx"}, want: "langfuse tool ok save(?)"},
	"langfuse usage in parts": {
		attrs: attrs{
			"langfuse.observation.type": "generation", "langfuse.observation.cost_details": `{"input":0.25,"output":0.5}`,
			"langfuse.observation.usage_details": `{"input":80,"input_cache_read":20,"output":5,"output_reasoning":2,"total":107}`,
		},
		want: "langfuse llm ok tokens=100/7/20/0 cost=0.75",
	},

	"vercel 5 cache": {
		attrs: attrs{"ai.operationId": "ai.streamText.doStream", "ai.model.provider": "anthropic.messages", "ai.usage.inputTokens": 100, "ai.usage.cachedInputTokens": 60},
		want:  "vercel-ai llm ok tokens=160/0/60/0",
	},
	"vercel object": {attrs: attrs{"ai.operationId": "ai.generateObject.doGenerate", "ai.response.finishReason": "tool-calls"}, want: "vercel-ai llm ok finish=normal"},
	"vercel 7 aborted stream": {
		scope: "gen_ai", name: "invoke_agent m", attrs: with(agentAttrs, attrs{"gen_ai.provider.name": "p", "gen_ai.request.model": "m"}),
		want: "vercel-ai agent cancelled",
	},
	"vercel 7 approved earlier": {
		scope: "gen_ai",
		attrs: with(agentAttrs, attrs{
			"gen_ai.response.finish_reasons": []any{"tool-calls"},
			"gen_ai.output.messages":         `[{"parts":[{"type":"tool_approval_request"},{"type":"tool_approval_response"}]}]`,
		}),
		want: "vercel-ai agent ok",
	},
	"mastra output with a status": {
		attrs: attrs{"mastra.span.type": "agent_run", "mastra.agent_run.output": `{"status":"aborted","order":7}`}, want: "mastra agent ok",
	},
}

func TestVariants(t *testing.T) { check(t, variantExamples) }
