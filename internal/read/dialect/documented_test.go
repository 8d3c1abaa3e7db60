package dialect

import "testing"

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
	"pydantic deferral": {attrs: with(toolAttrs, attrs{"pydantic_ai.tool.deferral.name": "CallDeferred"}), want: "pydantic-ai tool waiting for-event save(?)"},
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
		want: `pydantic-ai llm ok finish=normal answers save#1 -> "1 validation error\n\nFix the errors and try again."`,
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
		want: "gemini-cli tool ok run_shell_command({\"command\":\"make\"}) -> Output: no\nExit Code: 2\nProcess Group PGID: 7",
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
		attrs: attrs{"spring.ai.tool.definition.name": "save", "spring.ai.tool.call.arguments": "{}", "spring.ai.tool.call.result": `"done"`},
		want:  `spring-ai tool ok save({}) -> "done"`,
	},
	"spring tool that threw": {
		attrs: attrs{"spring.ai.tool.definition.name": "save", "spring.ai.tool.call.result": "[409 Conflict] during [PUT]"},
		want:  "spring-ai tool error save(?) -> [409 Conflict] during [PUT]",
	},
	"spring result cut by a length limit": {
		attrs: attrs{"spring.ai.tool.definition.name": "save", "spring.ai.tool.call.result": `[{"id":1},{"i`},
		want:  `spring-ai tool ok save(?) -> [{"id":1},{"i`,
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
	"llamaindex reply that asks for no action": {
		scope: "openinference.instrumentation.llama_index", name: "ReActOutputParser.parse", exception: "ValueError",
		attrs: attrs{"openinference.span.kind": "CHAIN", "input.value": `{"output":"Action: None\nAction Input: {}"}`},
		want:  "llamaindex step error",
	},
	"crewai result that has a reason": {
		scope: "openinference.instrumentation.crewai",
		attrs: attrs{"openinference.span.kind": "TOOL", "tool.name": "get", "output.value": `{"message":"x","reason":"exception"}`},
		want:  `crewai tool ok get(?) -> {"message":"x","reason":"exception"}`,
	},
	"crewai tool": {
		scope: "openinference.instrumentation.crewai",
		attrs: attrs{"openinference.span.kind": "TOOL", "tool.name": "save", "input.value": `{"tool_string":"Thought","calling":"tool_name='save' arguments={'a': 1}"}`},
		want:  "crewai tool ok save({'a': 1})",
	},
}

func TestDocumentedProducers(t *testing.T) { check(t, documentedExamples) }
