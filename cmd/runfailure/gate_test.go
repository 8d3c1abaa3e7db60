package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/gate"
	"github.com/runfailure/runfailure/exporter/runstore"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/processor/runfailure"
)

// collector is the real processor and store, behind an OTLP endpoint.
type collector struct {
	processor.Traces
	flags []string
}

func startCollector(t *testing.T) collector {
	t.Helper()
	storing := runstore.NewFactory().CreateDefaultConfig().(*runstore.Config)
	address, err := freeEndpoint("127.0.0.1:0")
	require.NoError(t, err)
	storing.Path, storing.Server.NetAddr.Endpoint = filepath.Join(t.TempDir(), "runs.db"), address
	store, err := startExporter(t.Context(), runstore.NewFactory(), storing)
	require.NoError(t, err)
	factory := runfailure.NewFactory()
	judging := factory.CreateDefaultConfig().(*runfailure.Config)
	judging.Grace = 200 * time.Millisecond
	judge, err := factory.CreateTraces(t.Context(), processortest.NewNopSettings(factory.Type()), judging, store)
	require.NoError(t, err)
	require.NoError(t, judge.Start(t.Context(), componenttest.NewNopHost()))
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(body)
		assert.NoError(t, cmp.Or(err, judge.ConsumeTraces(r.Context(), traces)))
	}))
	t.Cleanup(func() {
		receiver.Close()
		assert.NoError(t, cmp.Or(judge.Shutdown(context.Background()), store.Shutdown(context.Background())))
	})
	return collector{judge, []string{"gate", "--endpoint", receiver.URL, "--store", address}}
}

// work sends the calls of a run that has not ended, in trace n, and returns its traceparent.
func (c collector) work(t *testing.T, n uint64, conversation string, calls ...agenttest.Step) string {
	t.Helper()
	spans := agenttest.Unsent(append([]agenttest.Step{agenttest.LLM()}, calls...)...).Spans(n, agenttest.Past)
	for _, span := range spans {
		span.Attributes().PutStr("gen_ai.conversation.id", conversation)
	}
	traceparent := fmt.Sprintf("00-%s-%s-01", spans[0].TraceID(), spans[0].ParentSpanID())
	require.NoError(t, c.ConsumeTraces(t.Context(), agenttest.Batch(spans...)))
	return traceparent
}

func TestGate(t *testing.T) {
	c := startCollector(t)
	failing := c.work(t, 1, "failing", agenttest.FailedWrite("secret.md"))
	c.work(t, 2, "fine", agenttest.Write("a.md"))
	other, away := startCollector(t), httptest.NewServer(nil)
	away.Close()
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"verdict":"clean"}`) }))
	defer page.Close()

	for name, tt := range map[string]struct {
		traceparent    string
		flags          []string
		code           int
		stdout, stderr string
	}{
		"by flag":           {"", []string{"--traceparent", failing, "--id", "../a b?"}, 1, `write_file`, `^$`},
		"by environment":    {failing, nil, 1, `write_file`, `^$`},
		"by conversation":   {"", []string{"--conversation", "failing", "--tool-calls", "1"}, 1, `write_file`, `^$`},
		"clean":             {failing, []string{"--conversation", "fine"}, 0, `^clean: `, `^$`},
		"a call is missing": {"", []string{"--conversation", "fine", "--tool-calls", "2"}, 0, `^$`, `unknown: `},
		"never seen":        {"", []string{"--conversation", "absent", "--fail-on", "unknown"}, 1, `\w`, `^$`},
		"no run":            {"", nil, 3, `^$`, `name the run`},
		"bad traceparent":   {"00-1-2-01", nil, 3, `^$`, `"00-1-2-01" is not`},
		"bad flag":          {"", []string{"--hok"}, 3, `^$`, `unknown flag`},
		"other hook":        {"", []string{"--hook", "x"}, 3, `^$`, `--hook: "x"`},
		"collector is away": {failing, []string{"--endpoint", away.URL}, 3, `^$`, `sending the checkpoint`},
		"another store":     {failing, []string{"--store", other.flags[4], "--wait", "10ms"}, 3, `^$`, `no answer after 10ms`},
		"not a store":       {failing, []string{"--store", page.URL}, 3, `^$`, `not the answer to a checkpoint`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TRACEPARENT", tt.traceparent)
			got := invoke(t, "", append(c.flags, tt.flags...)...)
			assert.Equal(t, tt.code, got.code)
			assert.Regexp(t, tt.stdout, got.stdout)
			assert.Regexp(t, tt.stderr, got.stderr)
			assert.NotContains(t, got.stdout, "secret")
		})
	}
}

func TestGateAsStopHook(t *testing.T) {
	c := startCollector(t)
	reply := func(input string) (reply gate.StopReply) {
		got := invoke(t, input, append(c.flags, "--hook", "claude-code", "--settle", "0")...)
		require.Zero(t, got.code, got.stderr)
		require.NoError(t, json.Unmarshal([]byte(got.stdout), &reply))
		return reply
	}
	stop := func(prompt string, continued bool, transcript string) gate.StopReply {
		return reply(fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"s","prompt_id":%q,"stop_hook_active":%t,"transcript_path":%q}`, prompt, continued, transcript))
	}
	transcript := func(prompt string, at time.Time, content string) string {
		return writeFile(t, fmt.Sprintf(`{"promptId":%q,"timestamp":%q,"message":{"content":%s}}`, prompt, at.Format(time.RFC3339), content))
	}

	calls := []agenttest.Step{agenttest.FailedWrite("a.md")}
	c.work(t, 1, "s", calls...)
	first := stop("p", false, "absent")
	assert.Equal(t, "block", first.Decision)
	assert.Contains(t, first.Reason, "write_file")

	calls = append(calls, agenttest.FailedWrite("a.md"))
	c.work(t, 1, "s", calls...)
	again := stop("p", true, "absent")
	assert.Empty(t, again.Decision, "the same failure")
	assert.Contains(t, again.Warning, "runfailure: failed")

	c.work(t, 1, "s", append(calls, agenttest.Tool("send_mail", `{"to":"a"}`, "").Failed("no"))...)
	assert.Contains(t, stop("p", true, "absent").Reason, "send_mail", "another failure")
	assert.Empty(t, stop("p", true, "absent").Decision)

	assert.Equal(t, "block", stop("", false, "absent").Decision, "a release without prompt ids")
	assert.Empty(t, stop("", true, "absent").Decision, "a release without prompt ids")

	later := agenttest.Past.Add(time.Hour)
	assert.Zero(t, stop("q", false, transcript("q", later, `"Thanks"`)), "a turn without tools")
	for prompt, result := range map[string]string{"r": "ok", "s": "<tool_use_error>"} {
		unseen := stop(prompt, false, transcript(prompt, later, `[{"type":"tool_result","content":"`+result+`"}]`))
		assert.Empty(t, unseen.Decision, "the failure is an earlier turn's")
		assert.NotEmpty(t, unseen.Warning)
	}
	for _, input := range []string{"", "{", `{"hook_event_name":"PreToolUse","session_id":"s"}`} {
		assert.Regexp(t, `^\{  runfailure did not check`, fmt.Sprint(reply(input)))
	}
}
