package dialect

import (
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// These spans follow their producers' documentation. Captured ones are in TestCaptures.
var documentedExamples = map[string]example{
	"pydantic old run": {
		scope: "pydantic-ai", name: "agent run", attrs: attrs{"agent_name": "coder"}, want: "pydantic-ai agent ok agent=coder",
	},
	"pydantic old tool": {
		name: "running tool", attrs: attrs{"gen_ai.tool.name": "save", "tool_arguments": `{"a":1}`, "tool_response": "done"},
		want: `pydantic-ai tool ok save({"a":1}) -> done`,
	},
	"pydantic validation": {
		attrs: with(toolAttrs, attrs{"pydantic_ai.tool.failure_stage": "validation"}), exception: "ToolRetryError",
		want: "pydantic-ai tool error:invalid_arguments save(?)",
	},
	"pydantic approval": {attrs: with(toolAttrs, attrs{"pydantic_ai.tool.deferral.name": "ApprovalRequired"}), want: "pydantic-ai tool waiting save(?)"},
	"pydantic deferral": {scope: "pydantic-ai", attrs: toolAttrs, exception: "exceptions.CallDeferred", want: "pydantic-ai tool waiting for-event save(?)"},
	"pydantic declared approval": {
		attrs: with(agentAttrs, attrs{"final_result": `{"calls":[],"approvals":[{"tool_name":"save","tool_call_id":"1"}]}`}),
		want:  "pydantic-ai agent waiting answers save#1 waiting",
	},
	"pydantic output function": {scope: "pydantic-ai", attrs: attrs{"gen_ai.tool.name": "final_result"}, want: "pydantic-ai step ok"},
	"pydantic structured output": {
		scope: "pydantic-ai",
		attrs: with(chatAttrs, attrs{
			"gen_ai.input.messages":  `[{"role":"user","parts":[{"type":"tool_call_response","id":"1","name":"save","result":"1 validation error\n\nFix the errors and try again."}]}]`,
			"gen_ai.output.messages": `[{"parts":[{"type":"tool_call","name":"final_result","arguments":{}}],"finish_reason":"tool_call"}]`,
		}),
		want: "pydantic-ai llm ok finish=normal answers save#1 error:result",
	},

	"claude interaction": {name: "claude_code.interaction", attrs: attrs{"session.id": "s"}, want: "claude-code agent ok conversation=s"},
	"claude model": {
		name:  "claude_code.llm_request",
		attrs: attrs{"model": "m", "stop_reason": "tool_use", "input_tokens": 100, "output_tokens": 7, "cache_read_tokens": 20, "cache_creation_tokens": 3},
		want:  "claude-code llm ok model=m finish=tools tokens=123/7/20/3",
	},
	"claude model throttled": {name: "claude_code.llm_request", attrs: attrs{"success": false, "status_code": 429}, want: "claude-code llm error:rate_limit"},
	"claude command": {
		name: "claude_code.tool", attrs: attrs{"tool_name": "Bash", "tool_use_id": "1", "full_command": `echo "a"`},
		want: `claude-code tool ok Bash#1({"command":"echo \"a\""})`,
	},
	"claude no details": {name: "claude_code.tool", attrs: attrs{"tool_name": "Bash", "bash_argv0": "go"}, want: "claude-code tool ok Bash(?)"},
	"claude failed":     {name: "claude_code.tool.execution", attrs: attrs{"success": "false", "error_class": "ShellError"}, want: "claude-code part error"},
	"claude ran":        {name: "claude_code.tool.execution", attrs: attrs{"success": true}, want: "claude-code part ok"},
	"claude accepted":   {name: "claude_code.tool.blocked_on_user", attrs: attrs{"decision": "accept"}, want: "claude-code step ok"},
	"claude rejected":   {name: "claude_code.tool.blocked_on_user", attrs: attrs{"decision": "reject"}, want: "claude-code part denied"},

	"gemini prompt": {attrs: attrs{"gen_ai.operation.name": "user_prompt"}, want: "gemini-cli agent ok"},
	"gemini model": {
		attrs: attrs{"gen_ai.operation.name": "llm_call", "gen_ai.output.messages": `[{"content":{"parts":[{"functionCall":{"name":"save","args":{}}}]},"finishReason":"STOP"}]`},
		want:  "gemini-cli llm ok finish=normal asks save({})",
	},
	"gemini command": {
		attrs: attrs{
			"gen_ai.operation.name": "tool_call", "gen_ai.input.messages": `{"name":"run_shell_command","args":{"command":"make"}}`,
			"gen_ai.output.messages": `{"status":"success","response":{"responseParts":[{"functionResponse":{"response":{"output":"Output: no\nExit Code: 2\nProcess Group PGID: 7"}}}]}}`,
		},
		want: "gemini-cli tool ok run_shell_command({\"command\":\"make\"}) -> Output: no\nExit Code: 2",
	},
	"gemini failure cut short": {
		attrs: attrs{
			"gen_ai.operation.name": "tool_call", "gen_ai.tool.name": "save",
			"gen_ai.input.messages":  `{"name":"save","args":{"content":"a...[TRUNCATED: original length 20000]`,
			"gen_ai.output.messages": `{"status":"error","request":{"args":{"content":"a...[TRUNCATED: original length 20000]`,
		},
		want: "gemini-cli tool error:result save(?)",
	},
	"gemini schedule": {
		attrs: attrs{"gen_ai.operation.name": "schedule_tool_calls", "gen_ai.output.messages": `[
			{"status":"success","request":{"callId":"1","name":"load"}},
			{"status":"error","request":{"callId":"2","name":"save"},"response":{"errorType":"invalid_tool_params"}},
			{"status":"cancelled","request":{"callId":"3","name":"send"},"response":{"responseParts":[
				{"functionResponse":{"response":{"error":"[Operation Cancelled] Reason: User denied execution."}}}]}}]`},
		want: "gemini-cli step ok answers save#2 error:invalid_arguments answers send#3 denied",
	},

	"copilot abort": {attrs: agentAttrs, events: []event{{name: "github.copilot.session.abort"}}, want: "github-copilot agent cancelled"},
	"copilot cost":  {scope: "github.copilot", attrs: with(chatAttrs, attrs{"github.copilot.cost": 1.0}), want: "github-copilot llm ok"},

	"agent framework pause": {scope: "agent_framework", attrs: toolAttrs, exception: "UserInputRequiredException", want: "agent-framework tool waiting save(?)"},
	"agent framework approval": {
		scope: "agent_framework", attrs: with(agentAttrs, attrs{"gen_ai.output.messages": `[{"parts":[{"type":"function_approval_request"}]}]`}),
		want: "agent-framework agent waiting",
	},

	"spring client": {
		attrs: attrs{"gen_ai.operation.name": "framework", "spring.ai.kind": "chat_client", "spring.ai.chat.client.conversation.id": "c"},
		want:  "spring-ai agent ok conversation=c",
	},
	"spring advisor": {attrs: attrs{"gen_ai.operation.name": "framework", "spring.ai.kind": "advisor"}, want: "spring-ai step ok"},
	"spring tool": {
		attrs: attrs{"spring.ai.tool.definition.name": "save", "spring.ai.tool.call.arguments": "{}", "spring.ai.tool.call.result": "done"},
		want:  "spring-ai tool ok save({}) -> done",
	},

	"langsmith template": {attrs: with(chatAttrs, attrs{"langsmith.span.kind": "prompt"}), want: "langsmith step ok"},
	"langsmith tool": {
		attrs: attrs{
			"langsmith.span.kind": "tool", "langsmith.trace.name": "save", "gen_ai.prompt": []byte(`{"input":{"a":1}}`),
			"gen_ai.completion": []byte(`{"output":{"content":"no","tool_call_id":"1","status":"error"}}`),
		},
		want: `langsmith tool error:result save#1({"a":1}) -> no`,
	},
	"langsmith resume": {
		name:  "billing",
		attrs: attrs{"langsmith.span.kind": "chain", "langsmith.metadata.thread_id": "t", "gen_ai.prompt": `{"input":{"resume":true,"goto":[]}}`},
		want:  "langsmith agent ok resumes conversation=t",
	},

	"mlflow agent": {name: "coder", attrs: attrs{"mlflow.spanType": `"AGENT"`, "session.id": `"s"`}, want: "mlflow agent ok agent=coder conversation=s"},
	"mlflow tool": {
		name: "save", attrs: attrs{"mlflow.spanType": `"TOOL"`, "mlflow.spanInputs": `{"a":1}`, "mlflow.spanOutputs": `"done"`},
		want: `mlflow tool ok save({"a":1}) -> "done"`,
	},
	"mlflow model": {
		attrs: attrs{
			"mlflow.spanType": `"CHAT_MODEL"`, "mlflow.llm.model": `"m"`, "mlflow.llm.cost": `{"total_cost":0.5}`,
			"mlflow.chat.tokenUsage": `{"input_tokens":10,"output_tokens":2,"cache_read_input_tokens":4}`,
			"mlflow.spanOutputs":     `{"choices":[{"finish_reason":"length"}]}`,
		},
		want: "mlflow llm ok model=m finish=truncated tokens=10/2/4/0 cost=0.5",
	},

	"anthropic model": {attrs: with(chatAttrs, attrs{"anthropic.message.stop_reason": "refusal"}), want: "anthropic llm ok finish=filtered"},
	"any-agent model": {
		name:  "call_llm m",
		attrs: attrs{"gen_ai.operation.name": "call_llm", "gen_ai.output": `[{"tool.name":"save","tool.args":"{}"}]`},
		want:  "any-agent llm ok asks save({})",
	},
	"crewai tool": {
		scope: "openinference.instrumentation.crewai",
		attrs: attrs{"openinference.span.kind": "TOOL", "tool.name": "save", "input.value": `{"tool_string":"Thought","calling":"tool_name='save' arguments={'a': 1}"}`},
		want:  "crewai tool ok save({'a': 1})",
	},
}

func TestDocumentedProducers(t *testing.T) { check(t, documentedExamples) }

// These are forms that the captures lack, most of them the Python SDKs'.
var variantExamples = map[string]example{
	"adk merged": {scope: adkScope, name: "execute_tool (merged)", attrs: toolAttrs, want: "google-adk step ok"},
	"adk raised": {
		scope: adkScope, name: "execute_tool save",
		attrs: with(toolAttrs, attrs{"gen_ai.tool.call.id": "<not specified>", "gcp.vertex.agent.tool_call_args": `{"a":1}`}),
		want:  `google-adk tool error save#<not specified>({"a":1})`,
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
		want: "openinference tool waiting save(?)",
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
