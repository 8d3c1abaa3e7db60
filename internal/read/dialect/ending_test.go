package dialect

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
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
			span := example{attrs: toolAttrs, exception: e.exception, message: e.message}
			got := new(Reader).Read(span.build(t)).Ending
			assert.Equal(t, want, got.Outcome, "%+v", e)
			assert.True(t, got.ShowsError, "%+v", e)
		}
	}
}

func TestEndingDependsOnKind(t *testing.T) {
	check(t, map[string]example{
		"plain error":           {message: "boom", want: "plain error"},
		"plain abort":           {message: "context canceled", want: "plain cancelled"},
		"plain with error.type": {attrs: attrs{"error.type": "404"}, want: "plain ok"},
		"graph abort":           {attrs: agentAttrs, message: "Abort", want: "genai agent cancelled"},
		"a run is never denied": {attrs: agentAttrs, message: "Tool execution was not approved.", want: "genai agent error"},
		"a model never waits":   {attrs: chatAttrs, exception: "GraphInterrupt", want: "genai llm error"},
		"error.type alone":      {attrs: with(toolAttrs, attrs{"error.type": "tool_error"}), want: "genai tool error save(?)"},
		"abort in error.type":   {attrs: with(chatAttrs, attrs{"error.type": "CancelledError"}), want: "genai llm cancelled"},
		"agent interrupted":     {attrs: with(agentAttrs, attrs{"gen_ai.response.finish_reasons": "interrupt"}), want: "genai agent waiting"},
		"denial as the result": {
			attrs: with(toolAttrs, attrs{"gen_ai.tool.call.result": `"The tool call was denied."`}),
			want:  `genai tool denied save(?) -> "The tool call was denied."`,
		},
	})
}

func TestErrorTextsAreKept(t *testing.T) {
	span := example{attrs: with(toolAttrs, attrs{"error.type": "unknown"}), exception: "TimeoutError", message: "no reply"}
	assert.Equal(t, Ending{Outcome: vocab.OutcomeError, ShowsError: true, Type: "TimeoutError", Message: "no reply"},
		new(Reader).Read(span.build(t)).Ending)
}
