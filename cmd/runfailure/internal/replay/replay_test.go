package replay

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var now = time.Date(2030, time.June, 1, 0, 0, 0, 0, time.UTC)

// received is what a replay sent, in order.
type received struct {
	t       *testing.T
	spans   []ptrace.Span
	records []plog.LogRecord
}

func (r *received) Send(_ context.Context, traces ptrace.Traces) error {
	assert.LessOrEqual(r.t, (&ptrace.ProtoMarshaler{}).TracesSize(traces), maxRequestBytes)
	for _, resource := range traces.ResourceSpans().All() {
		r.spans = slices.AppendSeq(r.spans, spansOf(resource))
	}
	return nil
}

func (r *received) SendLogs(_ context.Context, logs plog.Logs) error {
	assert.LessOrEqual(r.t, (&plog.ProtoMarshaler{}).LogsSize(logs), maxRequestBytes)
	for _, resource := range logs.ResourceLogs().All() {
		r.records = slices.AppendSeq(r.records, recordsOf(resource))
	}
	return nil
}

// playWithLogs replays the log records, then the spans.
func playWithLogs(t *testing.T, logs plog.Logs, spans ...ptrace.Span) *received {
	t.Helper()
	recording, err := NewRecording([]string{"workflow.id"})
	require.NoError(t, err)
	defer recording.Close()
	records, got := logs.LogRecordCount(), &received{t: t}
	require.NoError(t, recording.AddLogs(logs))
	require.NoError(t, recording.Add(agenttest.Batch(spans...)))
	require.NoError(t, recording.PlayFresh(t.Context(), now, got))
	require.Len(t, got.spans, len(spans))
	require.Len(t, got.records, records)
	return got
}

func play(t *testing.T, spans ...ptrace.Span) []ptrace.Span {
	t.Helper()
	return playWithLogs(t, plog.NewLogs(), spans...).spans
}

func attribute(span ptrace.Span, key string) string {
	value, _ := span.Attributes().Get(key)
	return value.Str()
}

func TestIDsAreFreshAndStillMatch(t *testing.T) {
	linked := agenttest.LLM().Edit(func(span ptrace.Span) {
		link := span.Links().AppendEmpty()
		link.SetTraceID(span.TraceID())
		link.SetSpanID(span.ParentSpanID())
	})
	recorded := agenttest.Agent(linked).With("runfailure.run.id", agenttest.TraceID(1).String()).Spans(1, agenttest.Past)
	first, second := play(t, recorded...), play(t, recorded...)
	child, root := first[0], first[1]

	assert.NotContains(t, []pcommon.TraceID{recorded[1].TraceID(), second[1].TraceID()}, root.TraceID())
	assert.NotContains(t, []pcommon.SpanID{recorded[1].SpanID(), second[1].SpanID()}, root.SpanID())
	assert.True(t, root.ParentSpanID().IsEmpty())
	assert.Equal(t, root.TraceID(), child.TraceID())
	assert.Equal(t, root.SpanID(), child.ParentSpanID())
	assert.Equal(t, root.TraceID(), child.Links().At(0).TraceID())
	assert.Equal(t, root.SpanID(), child.Links().At(0).SpanID())
	assert.Equal(t, root.TraceID().String(), attribute(root, "runfailure.run.id"))

	assert.Equal(t, now, root.StartTimestamp().AsTime())
	assert.Equal(t, recorded[0].EndTimestamp()-recorded[1].StartTimestamp(), child.EndTimestamp()-root.StartTimestamp())
}

func TestTracesThatShareAnIDKeepTheirOrder(t *testing.T) {
	for key, joins := range map[string]bool{
		"gen_ai.conversation.id": true, "session.id": true, "langsmith.metadata.thread_id": true,
		"runfailure.run.id": true, "workflow.id": true, "thread.id": false, "user.id": false,
	} {
		t.Run(key, func(t *testing.T) {
			agent := agenttest.Agent().With(key, "one")
			recorded := slices.Concat(agent.Spans(2, agenttest.Past.Add(time.Hour)), agent.Spans(1, agenttest.Past))
			played := play(t, recorded...)
			resume, paused := played[0], played[1]

			assert.Equal(t, now, paused.StartTimestamp().AsTime())
			assert.Equal(t, attribute(paused, key), attribute(resume, key))
			if joins {
				assert.Equal(t, now.Add(time.Hour), resume.StartTimestamp().AsTime())
				assert.NotEqual(t, attribute(play(t, recorded...)[0], key), attribute(resume, key))
			} else {
				assert.Equal(t, now, resume.StartTimestamp().AsTime())
				assert.Equal(t, "one", attribute(resume, key))
			}
		})
	}
}

func TestLargeBatchIsSplitInOrder(t *testing.T) {
	var spans []ptrace.Span
	for _, name := range strings.Split("abcde", "") {
		spans = append(spans, agenttest.Plain(name).With("prompt", strings.Repeat("x", maxRequestBytes/2)).Spans(1, agenttest.Past)...)
	}
	for i, span := range play(t, spans...) {
		assert.Equal(t, spans[i].Name(), span.Name())
	}
}

func TestLogsStayWithTheirSpans(t *testing.T) {
	root := agenttest.Agent().With("session.id", "one").Spans(1, agenttest.Past)[0]
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	add := func(after time.Duration) plog.LogRecord {
		record := records.AppendEmpty()
		record.SetTimestamp(pcommon.NewTimestampFromTime(agenttest.Past.Add(after)))
		record.Body().SetStr(strings.Repeat("x", maxRequestBytes/3)) // so that the batch is split
		return record
	}
	inSpan := add(time.Second)
	inSpan.SetTraceID(root.TraceID())
	inSpan.SetSpanID(root.SpanID())
	add(-time.Second).Attributes().PutStr("session.id", "one")
	add(time.Hour).Attributes().PutStr("session.id", "without spans")
	add(2 * time.Hour)

	got := playWithLogs(t, logs, root)
	root = got.spans[0]
	assert.Equal(t, root.TraceID(), got.records[0].TraceID())
	assert.Equal(t, root.SpanID(), got.records[0].SpanID())
	assert.Equal(t, map[string]any{"session.id": attribute(root, "session.id")}, got.records[1].Attributes().AsRaw())
	assert.True(t, got.records[1].TraceID().IsEmpty())
	for i, want := range []time.Time{now.Add(time.Second), now.Add(-time.Second), now, now} {
		assert.Equal(t, want, got.records[i].Timestamp().AsTime())
		assert.Zero(t, got.records[i].ObservedTimestamp())
	}
}
