package intake_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// noteSink shows each record to a function.
type noteSink func(*record.Record)

func (noteSink) Tracked(vocab.TraceID) bool { return false }
func (s noteSink) Keep(r *record.Record)    { s(r) }

func logReader(t *testing.T, settings intake.Settings) *intake.Reader {
	t.Helper()
	reader, err := intake.New(settings, componenttest.NewNopTelemetrySettings())
	require.NoError(t, err)
	return reader
}

func TestUnknownLogsCostNoAllocationARecord(t *testing.T) {
	const count = 1000
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for i := range count {
		log := records.AppendEmpty()
		log.SetTraceID(pcommon.TraceID(agenttest.TraceID(1)))
		log.Body().SetEmptyMap().PutStr("message", "GET /health")
		log.Attributes().PutStr("session.id", "s")
		switch i % 4 {
		case 0:
			log.SetEventName("checkout")
		case 1:
			log.Attributes().PutInt("event.name", 7)
		case 2:
			log.Attributes().PutStr("event.name", "tool_result") // Claude Code's name, from someone else
		}
	}
	reader, sink := logReader(t, intake.Settings{}), noteSink(func(*record.Record) { t.Error("a record was kept") })
	// The race detector empties the pool of workers now and then.
	assert.Less(t, testing.AllocsPerRun(20, func() { reader.ReadLogs(t.Context(), logs, sink) }), float64(count/100))
}

func TestConditionsOnSpansDoNotHoldForLogs(t *testing.T) {
	capture, err := agenttest.ReadCapture("../../../testdata/coding/codex/clean.otlp.jsonl")
	require.NoError(t, err)
	rule := classify.Rule{Name: "*", FailedWhen: []string{`span.attributes["app.ok"] != true`}}
	reader := logReader(t, intake.Settings{RunID: []string{"span.name"}, Classify: classify.Settings{Tools: []classify.Rule{rule}}})
	var outcomes []vocab.Outcome
	for _, logs := range capture.Logs {
		reader.ReadLogs(t.Context(), logs, noteSink(func(r *record.Record) { outcomes = append(outcomes, r.Result.Outcome) }))
	}
	assert.Equal(t, []vocab.Outcome{vocab.OutcomeOK, vocab.OutcomeOK, vocab.OutcomeOK}, outcomes)
}

func TestDamagedLogsLeaveSmallRecordsWithNoContent(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/coding/*/*.otlp.jsonl")
	require.NoError(t, err)
	huge := strings.Repeat("y", 1<<18)
	damages := []func(pcommon.Value){
		func(v pcommon.Value) { v.SetStr(v.AsString()[:len(v.AsString())/2]) },
		func(v pcommon.Value) { v.SetStr(v.AsString() + huge) },
		func(v pcommon.Value) { v.SetStr("\xff[{\"") },
		func(v pcommon.Value) { v.SetInt(-1 << 63) },
		func(v pcommon.Value) { v.SetDouble(1e300) },
		func(v pcommon.Value) { v.SetEmptyMap().PutEmptySlice("parts") },
		func(v pcommon.Value) { v.SetEmptyBytes() },
	}
	reader, random, kept := logReader(t, intake.Settings{}), rand.New(rand.NewPCG(1, 1)), 0
	for _, path := range paths {
		capture, err := agenttest.ReadCapture(path)
		require.NoError(t, err)
		for _, item := range capture.Items() {
			for _, logs := range item.Logs {
				for key, value := range logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0).Attributes().All() {
					if key != "event.name" && random.IntN(4) == 0 {
						damages[random.IntN(len(damages))](value)
					}
				}
				logs.MarkReadOnly()
				reader.ReadLogs(t.Context(), logs, noteSink(func(r *record.Record) {
					var coder codec.Coder
					coder.Record(r)
					kept++
					require.Less(t, len(coder.Bytes()), 1024, path)
					require.LessOrEqual(t, r.Start, r.End)
					for _, content := range []string{"npm test", "add.js", "All done", "want 5"} {
						require.NotContains(t, string(coder.Bytes()), content, path)
					}
				}))
			}
		}
	}
	assert.Greater(t, kept, 100)
}

func (noteSink) Ask(record.Question) {}
