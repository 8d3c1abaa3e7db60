package dialect_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// These runs follow each producer's source or specification. None was captured.

func TestLiveKitRun(t *testing.T) {
	call := func(prefix string, failed bool) Step {
		return Plain("function_tool").With("lk.function_tool.name", "cancel_order").WithBool("lk.function_tool.is_error", failed).
			With(prefix+"function_tool.arguments", `{"order_id":3}`).With(prefix+"function_tool.output", "It has shipped.")
	}
	session := func(steps ...Step) string {
		return verdictOn(t, Plain("agent_session", append(steps, LLM())...).With("lk.agent_label", "shop"))
	}
	assert.Regexp(t, `^failed/unresolved_action silent livekit:shop `, session(LLM(), call("lk.", true)))
	assert.Regexp(t, `^recovered/redone `, session(LLM(), call("lk.", true), call("lk.pii.", false)))
}

func TestOpenHandsRun(t *testing.T) {
	terminal := func(output string) Step {
		return Plain("TerminalAction").With("lmnr.span.type", "TOOL").
			With("lmnr.span.input", `{"action":{"command":"cargo test"}}`).With("lmnr.span.output", output)
	}
	fails, passes := terminal(`{"is_error":false,"exit_code":101}`), terminal(`{"is_error":false,"exit_code":0}`)
	assert.Regexp(t, `^failed/.* terminal exit_code unresolved$`, verdictOn(t, Run(fails)))
	assert.Regexp(t, `^recovered/redone `, verdictOn(t, Run(fails, passes)))
}

func TestMCPTask(t *testing.T) {
	call := func(result string) Step {
		return Tool("export_report", `{"report_id":9}`, result).With("mcp.method.name", "tools/call")
	}
	refused, started := call("").Failed("busy"), call(`{"task":{"taskId":"7","status":"working"}}`)
	fetched := Plain("tasks/result").With("mcp.method.name", "tasks/result")
	assert.Regexp(t, `^failed/`, verdictOn(t, Run(refused, started)), "a task that has only started redoes nothing")
	assert.Regexp(t, `^recovered/`, verdictOn(t, Run(refused, started, fetched)))
	assert.Regexp(t, `^failed/.* error=1 `, verdictOn(t, Run(started, fetched.Failed("no space"))))
	assert.Regexp(t, `^failed/.* invalid_arguments `, verdictOn(t, Run(call("").With("rpc.response.status_code", "-32602"))))
}

func TestAnthropicRun(t *testing.T) {
	counts := Plain("anthropic.messages.count_tokens").With("gen_ai.provider.name", "anthropic").With("gen_ai.request.model", "m")
	assert.Regexp(t, `^failed/llm_error `, verdictOn(t, Agent(LLM().Failed("overloaded"), counts)))
	assert.Regexp(t, `^waiting/user `, verdictOn(t, Run().With("anthropic.session.turn.stop_reason", "requires_action")))
	assert.Regexp(t, `^failed/run_error `, verdictOn(t, Run().With("anthropic.session.turn.stop_reason", "retries_exhausted")))
}

func TestDotnetWorkflow(t *testing.T) {
	workflow := Plain("workflow_invoke", Run(Write("a.md"))).Failed("the last executor threw")
	assert.Regexp(t, `^failed/run_error `, verdictOn(t, Plain("request", workflow.With("workflow.id", "w"))))
}

func TestTokensCountOnce(t *testing.T) {
	uses := func(step Step) Step {
		return step.WithInt("gen_ai.usage.input_tokens", 70).WithInt("gen_ai.usage.output_tokens", 5)
	}
	reply := func(id string) Step {
		return uses(LLM()).With("gen_ai.response.id", id).Edit(func(span ptrace.Span) {
			span.SetStartTimestamp(pcommon.NewTimestampFromTime(runStart))
			span.SetEndTimestamp(pcommon.NewTimestampFromTime(runStart.Add(time.Microsecond)))
		})
	}
	const once, twice = `llm.ok=1 in=70 out=5$`, `llm.ok=2 in=140 out=10$`
	assert.Regexp(t, once, verdictOn(t, uses(Agent(uses(LLM())))), "on the agent too")
	assert.Regexp(t, once, verdictOn(t, uses(Agent(LLM()))), "on the agent alone")
	assert.Regexp(t, once, verdictOn(t, Agent(reply("a"), reply("a"))))
	assert.Regexp(t, twice, verdictOn(t, Agent(reply("a"), reply("b"))))
	inTurn := uses(LLM()).With("gen_ai.response.id", "cached")
	assert.Regexp(t, twice, verdictOn(t, Agent(inTurn, inTurn)), "a cache repeats its id")
}
