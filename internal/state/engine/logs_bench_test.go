package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// BenchmarkCodingAgents measures reading, keeping and judging real runs.
func BenchmarkCodingAgents(b *testing.B) {
	for _, run := range []string{
		"claude-code/two_turns", "codex/two_turns", "copilot-cli/tests_fixed", "gemini-cli/two_turns", "opencode/two_turns", "qwen-code/two_turns",
	} {
		name, _, _ := strings.Cut(run, "/")
		b.Run(name, func(b *testing.B) {
			r := startRig(b)
			r.discard = true
			benchRelay(b, codingCapture(b, run), func(c agenttest.Capture) {
				r.play(b.Context(), c)
				r.after(orphanGrace)
				r.after(idleTimeout)
			})
		})
	}
}

func BenchmarkOtherLogs(b *testing.B) {
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for i := range benchBatch {
		log := records.AppendEmpty()
		log.SetTraceID(pcommon.TraceID(agenttest.TraceID(uint64(i))))
		log.Body().SetStr("order 7: step 2 took 31 ms")
		for _, key := range []string{"code.function.name", "http.route", "session.id", "client.address", "log.record.uid"} {
			log.Attributes().PutStr(key, "shop.orders.Get")
		}
	}
	r := busyRig(b)
	benchRelay(b, agenttest.Capture{Logs: []plog.Logs{logs}}, func(c agenttest.Capture) { r.play(b.Context(), c) })
}

// benchRelay decodes, processes and encodes a capture, as a collector does. Its x-codec is
// the whole time over that of decoding and encoding alone.
func benchRelay(b *testing.B, capture agenttest.Capture, process func(agenttest.Capture)) {
	b.Helper()
	traces := convert(b, capture.Traces, new(ptrace.ProtoMarshaler).MarshalTraces)
	logs := convert(b, capture.Logs, new(plog.ProtoMarshaler).MarshalLogs)
	var processing time.Duration
	b.ReportAllocs()
	for b.Loop() {
		c := agenttest.Capture{
			Traces: convert(b, traces, new(ptrace.ProtoUnmarshaler).UnmarshalTraces),
			Logs:   convert(b, logs, new(plog.ProtoUnmarshaler).UnmarshalLogs),
		}
		start := time.Now()
		process(c)
		processing += time.Since(start)
		convert(b, c.Traces, new(ptrace.ProtoMarshaler).MarshalTraces)
		convert(b, c.Logs, new(plog.ProtoMarshaler).MarshalLogs)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.Elapsed()-processing), "x-codec")
}

func convert[From, To any](b *testing.B, all []From, one func(From) (To, error)) []To {
	b.Helper()
	converted := make([]To, len(all))
	for i := range all {
		var err error
		converted[i], err = one(all[i])
		require.NoError(b, err)
	}
	return converted
}
