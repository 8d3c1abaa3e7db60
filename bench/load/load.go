// Package load makes the benchmark's traffic. The same seed gives the same
// spans in the same order, but for their times.
package load

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Shape is how much traffic there is, and how it is sent.
type Shape struct {
	// Traces is the number of traces in all, and Open how many are interleaved at any time.
	Traces, Open int
	// Batch is spans a request, and Rate spans a second.
	Batch, Rate int
}

// Batch is what is sent at once: a request of each signal, either of which may be empty.
type Batch struct {
	ptrace.Traces
	Logs plog.Logs

	// spansOf and logsOf are for a source that gives each trace a resource.
	spansOf map[*trace]ptrace.ResourceSpans
	logsOf  map[*trace]plog.ResourceLogs
}

// Len is the number of spans and log records.
func (b Batch) Len() int { return b.SpanCount() + b.Logs.LogRecordCount() }

// Load interleaves traces at random. Span ids count up from 1 without gaps, so
// that a sink can tell exactly what is missing. A log record counts as a span.
type Load struct {
	Shape
	// Runs is how many of the traces are agent runs.
	Runs int

	rng            *rand.Rand
	source         source
	open           []*trace
	started, spans int
}

// source says what a load's traces hold.
type source interface {
	// size is the number of spans in the trace with this index.
	size(index int) int
	// write adds the trace's span number t.sent to the batch.
	write(batch Batch, t *trace)
}

type trace struct {
	id          pcommon.TraceID
	index       int
	size, sent  int
	spansBefore int
	start, last pcommon.Timestamp
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Next returns the next batch, which is empty once the load is over.
func (l *Load) Next() Batch {
	batch := Batch{ptrace.NewTraces(), plog.NewLogs(), map[*trace]ptrace.ResourceSpans{}, map[*trace]plog.ResourceLogs{}}
	for range l.Batch {
		for len(l.open) < l.Open && l.started < l.Traces {
			l.open = append(l.open, l.startTrace())
		}
		if len(l.open) == 0 {
			break
		}
		i := l.rng.IntN(len(l.open))
		t := l.open[i]
		t.sent++
		l.source.write(batch, t)
		if t.sent == t.size {
			l.open[i] = l.open[len(l.open)-1]
			l.open = l.open[:len(l.open)-1]
		}
	}
	return batch
}

func (l *Load) startTrace() *trace {
	now := pcommon.NewTimestampFromTime(time.Now())
	t := &trace{index: l.started, size: l.source.size(l.started), spansBefore: l.spans, start: now, last: now}
	binary.BigEndian.PutUint64(t.id[:8], l.rng.Uint64())
	binary.BigEndian.PutUint64(t.id[8:], l.rng.Uint64())
	l.started++
	l.spans += t.size
	return t
}

// spanID is the id of the trace's span at a position, counted from 1.
func (t *trace) spanID(position int) (id pcommon.SpanID) {
	binary.BigEndian.PutUint64(id[:], uint64(t.spansBefore+position))
	return id
}

// Number is a span's place in its load, counted from 1.
func Number(id pcommon.SpanID) uint64 { return binary.BigEndian.Uint64(id[:]) }

// numberKey holds a log record's number.
const numberKey = "log.record.uid"

func (t *trace) number(log plog.LogRecord) {
	log.Attributes().PutInt(numberKey, int64(t.spansBefore+t.sent))
}

// LogNumber is a log record's place in its load, or 0 if it has lost it.
func LogNumber(log plog.LogRecord) uint64 {
	if value, ok := log.Attributes().Get(numberKey); ok {
		return uint64(value.Int())
	}
	return 0
}

// appendFlat adds the next span of a trace whose last span is the root and
// the parent of all the others. The batch gets one resource and one scope.
func (t *trace) appendFlat(batch Batch, service string) ptrace.Span {
	if batch.ResourceSpans().Len() == 0 {
		resource := batch.ResourceSpans().AppendEmpty()
		resource.Resource().Attributes().PutStr("service.name", service)
		resource.ScopeSpans().AppendEmpty().Scope().SetName("loadgen")
	}
	span := batch.ResourceSpans().At(0).ScopeSpans().At(0).Spans().AppendEmpty()
	span.SetTraceID(t.id)
	span.SetSpanID(t.spanID(t.sent))
	span.SetKind(ptrace.SpanKindInternal)
	if t.sent == t.size {
		span.SetStartTimestamp(t.start)
	} else {
		span.SetParentSpanID(t.spanID(t.size))
		span.SetStartTimestamp(t.last)
	}
	t.last = pcommon.NewTimestampFromTime(time.Now())
	span.SetEndTimestamp(t.last)
	return span
}
