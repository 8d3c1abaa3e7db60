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
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var now = time.Date(2030, time.June, 1, 0, 0, 0, 0, time.UTC)

// play replays one batch, and returns its spans in order.
func play(t *testing.T, spans ...ptrace.Span) (played []ptrace.Span) {
	t.Helper()
	recording, err := NewRecording([]string{"workflow.id"})
	require.NoError(t, err)
	defer recording.Close()
	require.NoError(t, recording.Add(agenttest.Batch(spans...)))
	require.NoError(t, recording.Play(t.Context(), now, func(_ context.Context, traces ptrace.Traces) error {
		assert.LessOrEqual(t, (&ptrace.ProtoMarshaler{}).TracesSize(traces), maxRequestBytes)
		for _, resource := range traces.ResourceSpans().All() {
			played = slices.AppendSeq(played, spansOf(resource))
		}
		return nil
	}))
	require.Len(t, played, len(spans))
	return played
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
