package judge_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/vocab"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var (
	missingRead = Tool("get_user", `{"user_id":1}`, "Error: no such user")
	charge      = Tool("charge_card", `{"card_id":"c"}`, "")
	lostCharge  = charge.Threw("TimeoutError", "timed out")
	hiddenWrite = Tool("write_file", "", "")
)

const closeTicket = `{"action":"CLOSE_TICKET","arguments":{"id":1}}`

func shell(command string, code int) Step {
	return Tool("bash", fmt.Sprintf(`{"command":%q}`, command), fmt.Sprintf("Exit code: %d", code))
}

func until(second time.Duration) func(ptrace.Span) {
	return func(span ptrace.Span) {
		span.SetEndTimestamp(pcommon.NewTimestampFromTime(Past.Add(second * time.Second)))
	}
}

func server(step Step) Step {
	return step.Edit(func(span ptrace.Span) {
		span.SetKind(ptrace.SpanKindServer)
		span.SetFlags(0x301)
	})
}

// Each script also meets the condition of a later row, which must lose.
func TestVerdictTableOrder(t *testing.T) {
	defaults.check(t, []script{
		{"cancelled", Run(PausedWrite("a")).Threw("AbortError", "aborted"), "cancelled/cancelled"},
		{"waiting", Agent(Interaction("q", "requested"), LLM().Failed("500")), "waiting/user interactions.open=1"},
		{"event", Run(FailedWrite("a"), Tool("start_job", `{}`, `{"status":"waiting_event"}`)), "waiting/event"},
		{"llm error", Agent(LLM().Failed("500")).Failed("500"), "failed/llm_error silent=false llm.last_error=#2"},
		{"run error", Run(FailedWrite("a")).Failed("crash"), "failed/run_error run.error=status"},
		{"never ended", Unsent(LLM(), FailedWrite("a")), "unknown/never_ended"},
		{"unresolved", Run(lostCharge, FailedWrite("a")), "failed/unresolved_action silent=true failures.unresolved=2"},
		{"unknown effect", Run(hiddenWrite.Failed("no"), hiddenWrite, lostCharge), "unknown/unknown_effect tool.writes=2"},
		{"unverified", Run(hiddenWrite.Failed("no"), hiddenWrite, Ask("send_mail", "{}")), "unknown/unverified_redo"},
		{"unrecorded", Run(missingRead, missingRead, missingRead, Ask("send_mail", "{}")), "unknown/tool_not_recorded tool.unrecorded=1"},
		{"loop", Run(missingRead, missingRead, missingRead), "degraded/loop"},
		{"ended on failure", Agent(LLM(), missingRead, LLM().Finish("length")), "degraded/ended_on_failure"},
		{"truncated", Agent(missingRead, Write("a"), LLM().Finish("length")), "degraded/truncated llm.warning=1"},
		{"filtered", Agent(LLM().Finish("content_filter")), "degraded/filtered"},
		{"no telemetry", Agent(), "unknown/no_telemetry coverage=none"},
		{"partial telemetry", Agent(FailedWrite("a"), Write("a")), "unknown/partial_telemetry coverage=tools_only"},
		{"moved on", Run(missingRead, FailedWrite("a"), Write("a")), "recovered/moved_on"},
		{"redone", Run(LLM().Failed("429")), "recovered/redone"},
		{"clean", Run(Write("a")), "clean/clean coverage=both"},
	})
}

func TestLoss(t *testing.T) {
	rules{loss: vocab.LossMemory}.check(t, []script{
		{"hides a failure that may have been redone", Run(FailedWrite("a")), "unknown/evidence_lost coverage=lost"},
		{"does not hide a pause", Run(PausedWrite("a")), "waiting/user"},
	})
	rules{loss: vocab.LossRestart}.check(t, []script{
		{"a later failure stands", Run(FailedWrite("a")), "failed/unresolved_action"},
		{"no all-clear", Run(Write("a")), "unknown/evidence_lost"},
	})
}

func TestOneLogicalCallCountsOnce(t *testing.T) {
	used := func(step Step) Step { return step.WithInt("gen_ai.usage.input_tokens", 10) }
	first := charge.With("gen_ai.tool.call.id", "1")
	replay := first.WithBool("runfailure.call.replay", true)
	defaults.check(t, []script{
		{"LLM wrapper", Agent(used(LLM(Plain("POST", used(LLM()))))), "clean/clean llm.calls=1 tokens.input=10"},
		{"usage on the wrapper only", Agent(used(LLM(LLM()))), "clean/clean tokens.input=10"},
		{"retries in a wrapper", Agent(LLM(LLM().Failed("429"), LLM())), "recovered/redone llm.calls=2"},
		{"LLM inside a tool inside an LLM", Agent(LLM(Tool("summarize", `{}`, "", LLM()))), "clean/clean llm.calls=2"},
		{"server fails", Run(Tool("files__sync", `{}`, "", server(Tool("sync", "", "").Failed("no")))), "failed/unresolved_action tool.calls=1"},
		{"client fails", Run(Tool("sync", `{}`, "", server(Tool("sync", `{}`, ""))).Failed("no")), "failed/unresolved_action tool.calls=1"},
		{"a tool calls itself", Run(Tool("remove", `{"path":"d"}`, "", Tool("remove", `{"path":"d/f"}`, ""))), "clean/clean tool.calls=2"},
		{"replay", Run(first, replay), "clean/clean tool.calls=1"},
		{"replay settles", Run(first.Threw("TimeoutError", "timed out"), replay), "clean/clean tool.calls=1"},
		{"any span with a target is a call", Run(Plain("charge").With("runfailure.call.target", "t").Failed("no")), "failed/unresolved_action evidence.0.tool=charge"},
		{"a namesake is another tool", Run(Tool("retry_send", `{}`, "", Tool("send", `{}`, ""))), "clean/clean tool.calls=2"},
		{"parallel agents are not twins", Agent(Agent(used(LLM()).Edit(until(9))), Agent(used(LLM()))), "clean/clean llm.calls=2"},
		{"replay of a hidden target", Run(hiddenWrite, hiddenWrite.WithBool("runfailure.call.replay", true).Failed("no")), "failed/unresolved_action"},
		{"replay of nothing", Run(replay), "clean/clean tool.calls=1"},
	})
}

func TestRequests(t *testing.T) {
	parallel := LLM().With("gen_ai.output.messages", `[{"role":"assistant","parts":[
		{"type":"tool_call","name":"write_file","arguments":{"path":"a"}},
		{"type":"tool_call","name":"write_file","arguments":{"path":"b"}}]}]`)
	askA := Ask("write_file", `{"path":"a"}`)
	defaults.check(t, []script{
		{"borrowed arguments", Run(askA, hiddenWrite.Failed("no"), askA, hiddenWrite), "recovered/redone"},
		{"borrowed and different", Run(askA, hiddenWrite.Failed("no"), Write("b")), "failed/unresolved_action"},
		{"parallel calls are not guessed", Run(parallel, hiddenWrite.Failed("no"), hiddenWrite, askA, hiddenWrite), "unknown/unverified_redo tool.unrecorded=0"},
		{"parallel calls by elimination", Run(parallel, hiddenWrite.Failed("no"), Tool("write_file", `{"path":"a"}`, ""), Write("b")), "recovered/redone"},
		{"a span before the request", Run(Write("a"), askA), "unknown/tool_not_recorded"},
		{"broken", Run(Ask("write_file", `{"path":`)), "failed/unresolved_action evidence.0.cause=invalid_arguments evidence.0.span_id=#3"},
		{"broken, then asked again", Run(Ask("write_file", `{`), LLM().Finish("tool_calls"), hiddenWrite), "recovered/redone"},
		{"denied by a person", Run(askA, Interaction("q", "requested"), Interaction("q", "denied")), "clean/clean"},
		{"approved, and no span", Run(askA, Interaction("q", "requested"), Interaction("q", "approved")), "unknown/tool_not_recorded"},
		{"an ignored span accounts for it", Run(askA, FailedWrite("a").WithBool("side", true)), "clean/clean tool.calls=0"},
		{"unnamed request", Run(LLM().Finish("tool_calls"), Write("a"), Write("b")), "clean/clean"},
	})
}

func TestPauses(t *testing.T) {
	paused := func(id string) Step { return hiddenWrite.With("gen_ai.tool.call.id", id).Threw("GraphInterrupt", "?") }
	defaults.check(t, []script{
		{"repeated", Run(PausedWrite("a"), Write("a")), "clean/clean tool.waiting=1"},
		{"another target", Run(PausedWrite("a"), Write("b")), "waiting/user"},
		{"one of two by call id", Run(paused("1"), paused("2"), hiddenWrite.With("gen_ai.tool.call.id", "2")), "waiting/user"},
		{"paused twice with no ids", Run(paused(""), paused(""), hiddenWrite), "clean/clean"},
		{"by tool", Run(paused("1"), hiddenWrite.With("gen_ai.tool.call.id", "3")), "clean/clean"},
		{"the top span", Agent(Ask("write_file", `{}`)).Threw("GraphInterrupt", "?"), "waiting/user tool.waiting=1 tool.unrecorded=0"},
		{"outcome first", Run(Interaction("q", "approved"), Interaction("q", "requested")), "clean/clean interactions.approved=1"},
		{"closed after its answer", Run(Interaction("q", "denied"), Interaction("q", "closed")), "clean/clean interactions.denied=1"},
	})
}

func TestTopSpan(t *testing.T) {
	parent := func(n uint64) func(ptrace.Span) {
		return func(span ptrace.Span) { span.SetParentSpanID(pcommon.SpanID(SpanID(n))) }
	}
	defaults.check(t, []script{
		{"an HTTP error above is not the run's", Plain("POST", Run()).Failed("500"), "clean/clean"},
		{"agents in turn under one request", Plain("POST", Run(FailedWrite("a")), Run()), "failed/unresolved_action run.agents=2"},
		{"agents in turn under nothing", Unsent(Run(), Run()), "unknown/never_ended"},
		{"a subagent's error is not the run's", Run(Run().Failed("no")), "clean/clean"},
		{"a lost step between", Agent(Unsent(LLM())), "clean/clean"},
		{"a remote parent", Unsent(server(Plain("POST", LLM()))), "clean/clean"},
		{"an MCP server alone", Unsent(server(Write("a"))), "unknown/never_ended"},
		{"a tool call in a trace of its own", FailedWrite("a"), "unknown/partial_telemetry failures.unresolved=1"},
		{"a resume replaces it", Unsent(Agent(LLM()).Threw("GraphInterrupt", "?"), Run().Edit(parent(2))), "clean/clean"},
		{"a cycle of parents", Run(FailedWrite("a")).Edit(parent(2)), "failed/unresolved_action"},
	})
}

func TestAbortedWriteIsUncertainIfItsAgentGoesOn(t *testing.T) {
	abort := func(call Step) Step { return call.Threw("AbortError", "This operation was aborted") }
	aborted := abort(Write("a"))
	defaults.check(t, []script{
		{"goes on", Run(aborted), "unknown/unknown_effect tool.uncertain=1 tool.cancelled=0"},
		{"redone", Run(aborted, Write("a")), "recovered/redone tool.possible_duplicates=1"},
		{"run aborted", abort(Agent(LLM(), aborted)), "cancelled/cancelled tool.cancelled=1"},
		{"next reply aborted too", abort(Agent(LLM(), aborted, abort(LLM()))), "cancelled/cancelled tool.cancelled=1"},
		{"subagent aborted", Run(abort(Agent(LLM(), aborted))), "clean/clean tool.cancelled=1"},
		{"declared", Run(aborted.With("runfailure.call.declared", "cancelled")), "clean/clean tool.cancelled=1"},
		{"read", Run(abort(Tool("get_user", `{"id":1}`, ""))), "clean/clean tool.cancelled=1"},
	})
}

func TestEvidenceKeepsTheLastFailure(t *testing.T) {
	run := Run(FailedWrite("a"), FailedWrite("b"), FailedWrite("c"), FailedWrite("d"), Write("d"), missingRead)
	report := rules{settings: judge.Settings{MaxEvidence: 3, MaxTrajectory: 2}}.judge(t, run).Report

	var ids []vocab.SpanID
	for _, failure := range report.Evidence {
		ids = append(ids, failure.SpanID)
	}
	assert.Equal(t, []vocab.SpanID{SpanID(5), SpanID(4), SpanID(8)}, ids)
	assert.True(t, report.Failures.Truncated)
	assert.Equal(t, []string{"write_file", "get_user"}, report.Failures.Tools)
	assert.Equal(t, []string{"write_file"}, report.Failures.UnresolvedTools)
	assert.Equal(t, "The run ended with 3 failed actions it did not redo: write_file (error status)", report.Summary)

	require.Len(t, report.Trajectory.Calls, 2)
	assert.True(t, report.Trajectory.Truncated)
	assert.Equal(t, vocab.ResolutionUnresolved, report.Trajectory.Calls[1].Resolution)
}

func TestNameListsAreBounded(t *testing.T) {
	var steps []Step
	for i := range 100 {
		steps = append(steps, Tool(fmt.Sprint("make_", i), `{}`, ""))
	}
	writes := defaults.judge(t, Run(steps...)).Report.Writes
	assert.Len(t, writes.Tools, 65)
	assert.Equal(t, int64(36), writes.Counts[slices.Index(writes.Tools, "_OTHER")])
}
