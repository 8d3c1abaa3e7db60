package dialect

import "testing"

func TestPromptsThatEndWithTools(t *testing.T) {
	const asked = `{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"save","arguments":"{}"}}]}`
	prompt := func(input string) attrs { return attrs{"openinference.span.kind": "LLM", "input.value": input} }
	check(t, map[string]example{
		"chat completions": {
			attrs: prompt(`{"messages":[` + asked + `,{"role":"tool","tool_call_id":"1","content":"no"}],"tools":[{"type":"function","function":{"name":"save"}}]}`),
			want:  `openinference llm ok answers save#1 -> "no"`,
		},
		"responses": {
			attrs: prompt(`{"input":[{"type":"function_call_output","call_id":"1","output":"no"}],"tools":[{"name":"save","parameters":{}}]}`),
			want:  `openinference llm ok answers #1 -> "no"`,
		},
		"anthropic": {
			attrs: prompt(`{"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":"no"}]}],"tools":[{"name":"save","input_schema":{}}]}`),
			want:  `openinference llm ok answers #1 -> "no"`,
		},
		"a later turn": {
			attrs: prompt(`{"messages":[{"role":"tool","tool_call_id":"1","content":"no"},{"role":"user","content":"hi"}],"tools":[{"type":"function"}]}`),
			want:  "openinference llm ok",
		},
	})
}
