package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const (
	allClear   = "clean/clean"
	unanswered = "degraded/no_answer"
	unreadable = "unknown/unreadable_result"
)

func saying(text string) Step {
	return LLM().With("gen_ai.output.messages", fmt.Sprintf(`[{"role":"assistant","parts":[{"type":"text","content":%q}]}]`, text))
}

// looping is an agent that looks something up, then takes its last steps.
func looping(last ...Step) Step {
	return Agent(append([]Step{Ask("get_tides", "{}"), Tool("get_tides", "{}", "low")}, last...)...)
}

func endingOn(tool, arguments string) Step {
	return looping(Ask(tool, arguments), Tool(tool, arguments, "ok"))
}

func TestARunWithNoAnswer(t *testing.T) {
	const limit = "Sorry, need more steps to process this request."
	defaults.check(t, []script{
		{"on a tool call", endingOn("get_berths", "{}"), unanswered},
		{"on an empty reply", looping(saying(" ")), unanswered},
		{"on a step limit's text", looping(saying(limit)), unanswered},
		{"a failure ranks higher", looping(Ask("get_berths", "{}"), Tool("get_berths", "{}", "Error: no")), "degraded/ended_on_failure"},

		{"an answer", looping(saying("Low tide.")), allClear},
		{"an answer whose text is not recorded", looping(LLM()), allClear},
		{"an answer that quotes a limit", looping(saying("It means a cap: " + limit)), allClear},
		{"one model call that picks a tool", looping(), allClear},
		{"a final answer", endingOn("final_answer", `{"answer":"low"}`), allClear},
		{"a hand-off", endingOn("transfer_to_pilot", "{}"), allClear},
		{"a submit line", endingOn("bash", `{"command":"echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"}`), allClear},
	})
	own := defaults
	own.finalTools = []string{"get_ber*"}
	own.check(t, []script{
		{"one of final_tools", endingOn("get_berths", "{}"), allClear},
		{"another tool", endingOn("get_boats", "{}"), unanswered},
	})
}

func TestAStreamThatWasClosed(t *testing.T) {
	closed := func(run Step) Step { return run.Threw("GeneratorExit", "") }
	defaults.check(t, []script{
		{"after the answer", closed(looping(LLM())), allClear},
		{"after a failure and the answer", closed(Run(FailedWrite("a"))), left},
		{"before the answer", closed(looping()), "cancelled/cancelled"},
	})
}

func TestResultsThatCannotBeRead(t *testing.T) {
	const cut = `{"content":[{"type":"text","text":"The berth`
	stripped := Plain("request").Failed("no").Edit(func(span ptrace.Span) { span.SetDroppedAttributesCount(9) })
	dots := strings.Repeat(".", 2048)
	defaults.check(t, []script{
		{"a write's", Run(Tool("create_berth", `{"id":1}`, cut)), unreadable},
		{"a check's", Run(Tool("bash", `{"command":"pytest"}`, dots)), unreadable},
		{"one that was not serialised", Run(Tool("create_berth", `{"id":1}`, "[object Object]")), unreadable},
		{"a failed span's attributes", Run(stripped), unreadable},
		{"a failure ranks higher", Run(Tool("create_berth", `{"id":1}`, cut), FailedWrite("a")), left},

		{"a read's", Run(Tool("get_berth", `{"id":1}`, cut)), allClear},
		{"that of a command that is no check", Run(Tool("bash", `{"command":"ls"}`, dots)), allClear},
		{"a write that then surely worked", Run(Tool("create_berth", `{"id":1}`, cut), Tool("create_berth", `{"id":1}`, "ok")), allClear},
		{"a write whose outcome is declared", Run(Tool("create_berth", `{"id":1}`, cut).With("runfailure.call.declared", "ok")), allClear},
		{"none recorded", Run(Tool("create_berth", "", ""), Tool("get_berth", "{}", "free")), allClear + " tool.unread=1"},
	})
}

func TestWhatTheModelSaid(t *testing.T) {
	failure := FailedWrite("a")
	defaults.check(t, []script{
		{"it admits", Agent(LLM(), failure, saying("I could not save it."), saying("All done!")), left + " reply=admits"},
		{"it claims success", Agent(saying("I could not find it."), failure, saying("All done!")), left + " reply=claims_success"},
		{"only the final claim counts", Agent(LLM(), failure, saying("Saved."), saying("Anything else?")), left + " reply=unclear"},
		{"it admits an earlier failure", Agent(LLM(), failure, saying("That failed."), FailedWrite("b"), saying("Saved.")), left + " reply=claims_success"},
		{"replies are not recorded", Run(failure), left + " reply="},
		{"nothing is unresolved", Agent(LLM(), failure, Write("a"), saying("Saved.")), putRight + " reply="},
	})
}

func TestASummaryBehindAPipe(t *testing.T) {
	sh := func(line, output string) Step {
		return Tool("bash", fmt.Sprintf(`{"command":%q}`, line), "Exit code: 0\n"+output)
	}
	red := sh("pytest | tail", "1 failed, 2 passed in 1s")
	defaults.check(t, []script{
		{"fails the check", Run(red), left + " evidence.0.category=check_failed"},
		{"proves a redo", Run(red, sh("pytest | tail", "3 passed in 1s")), putRight},
		{"is needed to prove one", Run(red, sh("pytest | head -1", "collecting")), inDoubt},
		{"blames only the check that it speaks of", Run(sh("ruff check; pytest | tail", "1 failed in 1s"), sh("pytest", "")), putRight},
		{"says nothing from another command", Run(sh("tail ci.log", "1 failed in 1s")), allClear},
	})
}

func TestEvidenceSaysWhatKindOfFailure(t *testing.T) {
	defaults.check(t, []script{
		{"from a result", Run(Tool("create_berth", `{"id":1}`, `{"status_code":401}`)), left + " evidence.0.category=auth evidence.0.http_status=401"},
		{
			"from an exception", Run(Write("a").Threw("builtins.PermissionError", "a")),
			left + " evidence.0.category=permission evidence.0.error_type=PermissionError evidence.0.message=",
		},
	})
}
