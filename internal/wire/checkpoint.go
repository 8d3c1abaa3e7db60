package wire

import (
	"errors"
	"iter"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
)

// Attributes with which a span asks for a checkpoint.
const (
	AttrCheckpoint          = Prefix + "checkpoint"
	AttrCheckpointToolCalls = checkpointPrefix + "tool_calls"
	// AttrCheckpointSince is the time, in Unix nanoseconds, from which tool calls are counted.
	AttrCheckpointSince = checkpointPrefix + "since"
)

const (
	checkpointPrefix     = AttrCheckpoint + "."
	checkpointNamePrefix = "checkpoint "
)

// answerFields names what an answer's span has besides a verdict's attributes, before all are renamed.
func answerFields(m *mapping, a *report.Answer) {
	m.str(Prefix+"id", &a.ID, always)
	m.instant(Prefix+"asked_at", &a.AskedAt)
	m.boolean(Prefix+"provisional", &a.Provisional, always)
	m.str(Prefix+"advice", &a.Advice, always)
}

// asAnswer turns a verdict's span into one that nothing counts or pages on.
func asAnswer(span ptrace.Span, r *report.Report, answer *report.Answer) {
	span.SetName(checkpointNamePrefix + r.Verdict.String())
	ptrace.NewStatus().MoveTo(span.Status())
	answerFields(&mapping{attrs: span.Attributes()}, answer)
	rename(span)
}

// answerName is what an answer calls one of a verdict's attributes or events.
func answerName(ofVerdict string) string {
	if rest, found := strings.CutPrefix(ofVerdict, Prefix); found {
		return checkpointPrefix + rest
	}
	return ofVerdict
}

// rename gives a span's attributes, its events and their attributes the names of an answer.
func rename(span ptrace.Span) {
	renameKeys := func(attrs pcommon.Map) {
		renamed := pcommon.NewMap()
		renamed.EnsureCapacity(attrs.Len())
		for key, value := range attrs.All() {
			value.MoveTo(renamed.PutEmpty(answerName(key)))
		}
		renamed.MoveTo(attrs)
	}
	renameKeys(span.Attributes())
	for _, event := range span.Events().All() {
		event.SetName(answerName(event.Name()))
		renameKeys(event.Attributes())
	}
}

// IsCheckpoint reports whether a span is the answer to a checkpoint.
func IsCheckpoint(span ptrace.Span) bool {
	if !strings.HasPrefix(span.Name(), checkpointNamePrefix) {
		return false
	}
	_, ok := span.Attributes().Get(checkpointPrefix + "verdict")
	return ok
}

// CheckpointSpans yields the answers to checkpoints in a batch, each with its resource.
func CheckpointSpans(traces ptrace.Traces) iter.Seq2[pcommon.Resource, ptrace.Span] {
	return spansWhere(traces, IsCheckpoint)
}

// DecodeCheckpoint reads the answer on a span.
func DecodeCheckpoint(span ptrace.Span) (c report.Checkpoint, err error) {
	m := mapping{attrs: span.Attributes(), reading: true, ofAnswer: true}
	if answerFields(&m, &c.Answer); m.err == nil && c.ID == "" {
		m.err = errors.New("the span has no " + checkpointPrefix + "id")
	}
	c.Report, err = decodeReport(span, m)
	return c, err
}
