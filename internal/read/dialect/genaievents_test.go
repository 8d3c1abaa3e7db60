package dialect_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// message is a log record of the nth model call.
type message struct {
	call       int
	name, json string
}

func TestMessagesInLogRecords(t *testing.T) {
	const (
		arguments = `"{\"path\":\"a\"}"`
		details   = "gen_ai.client.inference.operation.details"
	)
	styles := map[string]func(result string) []message{
		"a record a message": func(result string) []message {
			return []message{
				{0, "gen_ai.user.message", `{"content":"Write a."}`},
				{0, "gen_ai.choice", `{"index":0,"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[
					{"id":"c1","type":"function","function":{"name":"write_file","arguments":` + arguments + `}}]}}`},
				{1, "gen_ai.tool.message", `{"id":"c1","content":"` + result + `"}`},
				{1, "gen_ai.choice", `{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"Done."}}`},
			}
		},
		"Google's": func(result string) []message {
			return []message{
				{0, "gen_ai.choice", `{"finish_reason":"STOP","content":{"role":"model","parts":[{"function_call":{"name":"write_file","args":{"path":"a"}}}]}}`},
				{1, "gen_ai.user.message", `{"content":{"role":"user","parts":[{"function_response":{"name":"write_file","response":{"error":"last turn's"}}}]}}`},
				{1, "gen_ai.user.message", `{"content":{"role":"user","parts":[{"function_response":{"name":"write_file","response":"` + result + `"}}]}}`},
			}
		},
		"a record a call": func(result string) []message {
			return []message{
				{0, details, `{"gen_ai.output.messages":[{"role":"assistant","parts":[{"type":"tool_call","id":"c1","name":"write_file","arguments":{"path":"a"}}]}]}`},
				{1, details, `{"gen_ai.input.messages":[{"role":"tool","parts":[{"type":"tool_call_response","id":"c1","response":"` + result + `"}]}]}`},
			}
		},
	}
	for style, messages := range styles {
		for result, want := range map[string]string{"Error: disk full": "failed/unresolved_action", "written": "clean/clean"} {
			tool := agenttest.Plain("tool").With("gen_ai.operation.name", "execute_tool").With("gen_ai.tool.name", "write_file")
			spans := agenttest.Agent(agenttest.LLM(), tool, agenttest.LLM()).Spans(1, runStart)
			logs := logsOf(t, []ptrace.Span{spans[0], spans[2]}, messages(result))
			got := describeCapture(t, agenttest.Capture{Traces: []ptrace.Traces{agenttest.Batch(spans...)}, Logs: []plog.Logs{logs}})
			assert.Equal(t, want, strings.Fields(got)[0], "%s: %s", style, got)
		}
	}
}

func logsOf(t *testing.T, calls []ptrace.Span, messages []message) plog.Logs {
	t.Helper()
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	at := calls[0].StartTimestamp()
	for _, m := range messages {
		var fields map[string]any
		require.NoError(t, json.Unmarshal([]byte(m.json), &fields))
		log, call := records.AppendEmpty(), calls[m.call]
		at = max(at+1, call.StartTimestamp())
		log.SetEventName(m.name)
		log.SetTimestamp(at)
		log.SetTraceID(call.TraceID())
		log.SetSpanID(call.SpanID())
		into := log.Attributes()
		if !strings.HasSuffix(m.name, "details") {
			into = log.Body().SetEmptyMap()
		}
		require.NoError(t, into.FromRaw(fields))
	}
	return logs
}
