package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const codingCaptures = "../../../testdata/coding/"

func codingCapture(tb testing.TB, name string) agenttest.Capture {
	tb.Helper()
	capture, err := agenttest.ReadCapture(codingCaptures + name + ".otlp.jsonl")
	require.NoError(tb, err)
	return capture
}

func eachCodingCapture(t *testing.T, test func(t *testing.T, name string, items []agenttest.Item)) {
	t.Helper()
	paths, err := filepath.Glob(codingCaptures + "*/*.otlp.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), codingCaptures), ".otlp.jsonl")
		t.Run(name, func(t *testing.T) { test(t, name, codingCapture(t, name).Items()) })
	}
}

func (r *rig) play(ctx context.Context, capture agenttest.Capture) {
	r.t.Helper()
	for _, logs := range capture.Logs {
		require.NoError(r.t, r.ConsumeLogs(ctx, logs))
	}
	for _, traces := range capture.Traces {
		require.NoError(r.t, r.ConsumeTraces(ctx, traces))
	}
}

func TestOrderBatchingResendsAndCrashesChangeNothingWithLogs(t *testing.T) {
	eachCodingCapture(t, func(t *testing.T, _ string, items []agenttest.Item) {
		t.Helper()
		whole := startRig(t, longMemory)
		whole.play(t.Context(), agenttest.Merge(items))
		wantRuns, wantTotals := whole.outcome()
		require.NotEmpty(t, wantRuns)

		for seed := range uint64(3) {
			random := rand.New(rand.NewPCG(seed, 2))
			sent := slices.Clone(items)
			for range len(items) / 2 {
				sent = append(sent, items[random.IntN(len(items))])
			}
			random.Shuffle(len(sent), func(i, j int) { sent[i], sent[j] = sent[j], sent[i] })

			scrambled := startDurable(t, longMemory)
			for batch := range slices.Chunk(sent, 1+len(sent)/12+random.IntN(4)) {
				scrambled.play(t.Context(), agenttest.Merge(batch))
				// All of it comes within idle_timeout, after which a log record that is in no run is dropped.
				scrambled.after([]time.Duration{0, grace, orphanGrace}[random.IntN(3)])
				if random.IntN(4) == 0 {
					scrambled.crash()
				}
			}
			runs, totals := scrambled.outcome()
			require.Equal(t, wantRuns, runs, "seed %d", seed)
			require.Equal(t, wantTotals, totals, "seed %d", seed)
		}
	})
}

// The captures take a second or two. Here a minute passes wherever the agent waited for its model or a tool.
func TestSlowAgentsGetOneVerdictATurn(t *testing.T) {
	eachCodingCapture(t, func(t *testing.T, name string, items []agenttest.Item) {
		t.Helper()
		if name == "qwen-code/subagent" || name == "claude-code/subagent.background" {
			t.Skip("the turn ends before its subagent has sent anything")
		}
		r := startRig(t)
		for i, item := range items {
			if i > 0 && item.At.AsTime().Sub(items[i-1].At.AsTime()) > 40*time.Millisecond {
				r.after(time.Minute)
			}
			r.play(t.Context(), agenttest.Merge([]agenttest.Item{item}))
		}
		r.after(idleTimeout)

		whole := startRig(t)
		whole.play(t.Context(), agenttest.Merge(items))
		whole.after(idleTimeout)
		said := func(r *rig) (lines []string) {
			for _, v := range r.verdicts {
				lines = append(lines, fmt.Sprint(v.Run.ID, v.Verdict, v.Reason, v.Revision))
			}
			return lines
		}
		assert.ElementsMatch(t, said(whole), said(r))
	})
}

func TestATurnThatLostItsInnerSpansStaysOneRun(t *testing.T) {
	items := slices.DeleteFunc(codingCapture(t, "opencode/two_turns").Items(), func(item agenttest.Item) bool {
		return item.Span().Name() == "SessionProcessor.process"
	})
	r := startRig(t)
	r.play(t.Context(), agenttest.Merge(items))
	assert.ElementsMatch(t, []string{"failed/unresolved_action root 1", "clean/clean root 1"}, r.after(idleTimeout))
}

func TestATurnOfStepsClosesSoonAfterItsFinalReply(t *testing.T) {
	r := startRig(t)
	r.play(t.Context(), codingCapture(t, "gemini-cli/tests_fail.default"))
	r.expect(grace, "failed/unresolved_action root 1")
}

func TestARunWaitsLongerForItsLogs(t *testing.T) {
	capture := codingCapture(t, "codex/tests_fail")
	r := startRig(t)
	r.play(t.Context(), agenttest.Capture{Traces: capture.Traces})
	r.expect(orphanGrace, "unknown/unreadable_result top 1")
	assert.Contains(t, r.last().Hint, "logs pipeline")

	r.play(t.Context(), agenttest.Capture{Logs: capture.Logs})
	r.expect(grace, "failed/unresolved_action root 2")
}

func TestAnUnrecordedCallsHintNamesItsProgramsSwitch(t *testing.T) {
	for name, hint := range map[string]string{"claude-code/edit_miss": "ENABLE_BETA_TRACING_DETAILED", "qwen-code/bad_args": "logs pipeline"} {
		r := startRig(t)
		r.play(t.Context(), agenttest.Capture{Traces: codingCapture(t, name).Traces})
		r.expect(grace, "unknown/tool_not_recorded root 1")
		assert.Contains(t, r.last().Hint, hint)
	}
}

func TestACrashBetweenALogRecordAndItsSpanLosesNeither(t *testing.T) {
	for _, name := range []string{"codex/tests_fail", "gemini-cli/tests_fail.default", "qwen-code/bad_args"} {
		capture := codingCapture(t, name)
		logs, spans := agenttest.Capture{Logs: capture.Logs}, agenttest.Capture{Traces: capture.Traces}
		for _, order := range [][2]agenttest.Capture{{logs, spans}, {spans, logs}} {
			d := startDurable(t)
			d.play(t.Context(), order[0])
			d.crash()
			d.play(t.Context(), order[1])
			d.expect(grace, "failed/unresolved_action root 1")
		}
	}
}

func TestLogsJoinOnlyTheirTenantsSpans(t *testing.T) {
	as := func(name string) context.Context {
		return client.NewContext(t.Context(), client.Info{Metadata: client.NewMetadata(map[string][]string{tenantKey: {name}})})
	}
	for _, name := range []string{"codex/tests_fail", "qwen-code/bad_args"} {
		r := startRig(t)
		r.play(as("a"), codingCapture(t, name))
		r.play(as("b"), agenttest.Capture{Traces: codingCapture(t, name).Traces})
		r.after(orphanGrace)
		var verdicts []vocab.Verdict
		for _, v := range r.verdicts {
			verdicts = append(verdicts, v.Verdict)
		}
		assert.ElementsMatch(t, []vocab.Verdict{vocab.VerdictFailed, vocab.VerdictUnknown}, verdicts, name)
	}
}

// strayLogs are tool logs with long output, half in one trace and half in none, whose spans never come.
func strayLogs(from, count int) plog.Logs {
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	output := strings.Repeat("x", 1<<20)
	for i := from; i < from+count; i++ {
		log := records.AppendEmpty()
		log.SetEventName("codex.tool_result")
		log.SetTimestamp(pcommon.Timestamp(i + 1))
		log.Attributes().PutStr("tool_name", "exec_command")
		log.Attributes().PutStr("call_id", fmt.Sprint(i))
		log.Attributes().PutStr("conversation.id", fmt.Sprint(i/10))
		log.Attributes().PutStr("output", output)
		if i%2 == 0 {
			log.SetTraceID(pcommon.TraceID(agenttest.TraceID(1)))
		}
	}
	return logs
}

func TestLogsThatNeverJoinCostLittleAndAreDropped(t *testing.T) {
	r := startRig(t)
	empty := r.Memory()
	require.NoError(t, r.ConsumeLogs(t.Context(), strayLogs(0, 100)))
	held := r.Memory()
	assert.Greater(t, held, empty)
	assert.Less(t, held-empty, int64(100*2048))

	require.NoError(t, r.ConsumeLogs(t.Context(), strayLogs(0, 100)))
	assert.Less(t, r.Memory()-held, int64(2048), "a resend is kept once")
	assert.Empty(t, r.after(idleTimeout))
	assert.Equal(t, empty, r.Memory())
}

func TestAFloodOfLogsStaysWithinTheMemoryLimit(t *testing.T) {
	const limit = 1 << 20
	r := startRig(t, func(s *settings) { s.MaxMemory = limit })
	for batch := range 100 {
		require.NoError(t, r.ConsumeLogs(t.Context(), strayLogs(batch*50, 50)))
		require.Less(t, r.Memory(), int64(limit+limit/4))
	}
	assert.Empty(t, r.after(idleTimeout))
}
