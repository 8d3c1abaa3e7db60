package classify

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
)

func TestErrorsAreToldApart(t *testing.T) {
	type thrown struct{ exception, message string }
	for want, errors := range map[vocab.Outcome][]thrown{
		vocab.OutcomeCancelled: {
			{"AbortError", "aborted"},
			{"asyncio.exceptions.CancelledError", ""},
			{"System.OperationCanceledException", "The operation was canceled."},
			{"20", "This operation was aborted"},
			{"", "AbortError: stopped"},
			{"", "CancelledError()Traceback (most recent call last):"},
			{"", "stopped\n\nAbortError: stopped\n    at run (file:///app/a.js:1:1)"},
			{"*url.Error", `Post "http://127.0.0.1/": context canceled`},
			{"", "rpc error: code = Canceled desc = context canceled"},
		},
		vocab.OutcomeWaiting: {
			{"langgraph.errors.GraphInterrupt", "approve?"},
			{"", "GraphInterrupt((Interrupt(value='approve?'),))"},
			{"", "[\n  \"a\\n\\nb\"\n]\n\nGraphInterrupt: [\n  \"a\\n\\nb\"\n]\n    at interrupt (file:///app/a.js:1:1)"},
			{"pydantic_ai.exceptions.ApprovalRequired", ""},
			{"exceptions.CallDeferred", ""},
			{"UserInputRequiredException", ""},
		},
		vocab.OutcomeDenied: {
			{"", "Tool execution was not approved."},
			{"Exception", "tool cancelled by user"},
		},
		vocab.OutcomeOK: {
			{"langgraph.errors.ParentCommand", ""},
			{"", "Command(graph='parent', goto='billing')"},
		},
		vocab.OutcomeError: {
			{"", "current transaction is aborted"},
			{"TransactionAbortError", "transaction aborted"},
			{"", "EACCES: permission denied"},
			{"AccessDeniedException", "denied"},
			{"ECONNABORTED", "connection aborted"},
			{"Error", "aborted"},
			{"", "Aborted"},
			{"", "The order was cancelled"},
			{"", "context deadline exceeded"},
			{"AbortError", "The operation was aborted due to timeout"},
			{"TimeoutError", "The operation was aborted"},
			{"TaskCanceledException", "The request was canceled due to the configured HttpClient.Timeout of 100 seconds elapsing."},
			{"langgraph.errors.NodeCancelledError", ""},
			{"GraphRecursionError", "limit reached"},
			{"KeyboardInterrupt", ""},
			{"java.lang.InterruptedException", ""},
			{"", "Command: not found"},
			{"", "3 tests failed\n\nAbortError: expected in test 2"},
			{"ValueError", "cannot handle GraphInterrupt: here"},
			{"", "The reviewer wrote: Tool execution was not approved."},
		},
	} {
		for _, e := range errors {
			obs := toolSpan("save", "{}")
			obs.Ending = raised(e.message)
			obs.Ending.Type = e.exception
			got := classified(t, Settings{}, obs, Stated{}).Result
			assert.Equal(t, want.String(), strings.Replace(got.Outcome.String(), "uncertain", "error", 1), "%+v", e)
			assert.True(t, got.ShowsError, "%+v", e)
		}
	}
}

func TestAnErrorsMeaningDependsOnTheKindOfSpan(t *testing.T) {
	for _, tt := range []struct {
		kind    record.Kind
		message string
		want    vocab.Outcome
	}{
		{record.KindPlain, "context canceled", vocab.OutcomeCancelled},
		{record.KindAgent, "Abort", vocab.OutcomeCancelled},
		{record.KindAgent, "Tool execution was not approved.", vocab.OutcomeError},
		{record.KindLLM, "GraphInterrupt()", vocab.OutcomeError},
		{record.KindLLM, "CancelledError()", vocab.OutcomeCancelled},
	} {
		rec := classified(t, Settings{}, dialect.Observation{Kind: tt.kind, Ending: raised(tt.message)}, Stated{})
		assert.Equal(t, tt.want, rec.Result.Outcome, tt.message)
	}
}

func TestACaughtExceptionCountsOnlyAsAPause(t *testing.T) {
	for caught, want := range map[string]vocab.Outcome{"errors.GraphInterrupt": vocab.OutcomeWaiting, "ValueError": vocab.OutcomeOK} {
		obs := toolSpan("save", "{}")
		obs.Ending.Caught = caught
		assert.Equal(t, want, classified(t, Settings{}, obs, Stated{}).Result.Outcome, caught)
	}
}

func TestAResultMeansTheSameInAPrompt(t *testing.T) {
	for text, want := range map[string]string{
		`"saved"`: "ok/", `{"error":null}`: "ok/", `{"error":0}`: "ok/", `"No Error: here"`: "ok/",
		`"Error: no"`: "error/result", `{"success":false}`: "error/result", `[{"text":"Error: no"}]`: "error/result",
		`{"type":"error-text","value":"no"}`: "error/result", `{"exit_code":1}`: "error/exit_code",
		`"Error: Argument parsing failed."`: "error/invalid_arguments", `"Error: timed out"`: "uncertain/timeout",
		`{"denied":true}`: "denied/", `{"type":"execution-denied"}`: "denied/", `"The tool call was denied."`: "denied/",
		`{"error":"This tool call requires confirmation, please approve"}`: "waiting/",
	} {
		obs := toolSpan("save", `{"id":1}`)
		obs.Result = recorded(text)
		onSpan := classified(t, Settings{}, obs, Stated{}).Result
		prompt := dialect.Observation{Kind: record.KindLLM, Answers: []dialect.Answer{{Call: obs.Call, Result: obs.Result}}}
		assert.Equal(t, want, onSpan.Outcome.String()+"/"+onSpan.Cause.String(), text)
		assert.Equal(t, onSpan, classified(t, Settings{}, prompt, Stated{}).Answers[0].Result, text)
	}
}
