package replay

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// refresher derives new ids from old ones and a seed, so that parents and links
// match without a table. An absent id or time stays absent.
type refresher struct {
	runs *runs
	now  pcommon.Timestamp
	seed uint64
	next Sender
}

func newRefresher(runs *runs, now time.Time, next Sender) refresher {
	return refresher{runs, pcommon.NewTimestampFromTime(now), rand.Uint64(), next}
}

func (f refresher) Send(ctx context.Context, traces ptrace.Traces) error {
	for _, resource := range traces.ResourceSpans().All() {
		f.attributes(resource.Resource().Attributes())
		for span := range spansOf(resource) {
			f.times(span)
			f.attributes(span.Attributes())
			for _, event := range span.Events().All() {
				f.attributes(event.Attributes())
			}
			span.SetTraceID(f.traceID(span.TraceID()))
			span.SetSpanID(f.spanID(span.SpanID()))
			span.SetParentSpanID(f.spanID(span.ParentSpanID()))
			for _, link := range span.Links().All() {
				link.SetTraceID(f.traceID(link.TraceID()))
				link.SetSpanID(f.spanID(link.SpanID()))
			}
		}
	}
	return f.next.Send(ctx, traces)
}

func (f refresher) SendLogs(ctx context.Context, logs plog.Logs) error {
	for _, resource := range logs.ResourceLogs().All() {
		for record := range recordsOf(resource) {
			run := f.runs.ofRecord(resource, record)
			record.SetTimestamp(f.shift(run, record.Timestamp()))
			record.SetObservedTimestamp(f.shift(run, record.ObservedTimestamp()))
			record.SetTraceID(f.traceID(record.TraceID()))
			record.SetSpanID(f.spanID(record.SpanID()))
			f.attributes(record.Attributes())
		}
		// Last, since the records are looked up by the old ids.
		f.attributes(resource.Resource().Attributes())
	}
	return f.next.SendLogs(ctx, logs)
}

func (f refresher) times(span ptrace.Span) {
	run := f.runs.byTrace[span.TraceID()].root()
	span.SetStartTimestamp(f.shift(run, span.StartTimestamp()))
	span.SetEndTimestamp(f.shift(run, span.EndTimestamp()))
	for _, event := range span.Events().All() {
		event.SetTimestamp(f.shift(run, event.Timestamp()))
	}
}

func (f refresher) shift(run *group, t pcommon.Timestamp) pcommon.Timestamp {
	start := run.start
	if start == never {
		start = run.firstLog
	}
	if t == 0 || start == never {
		return t
	}
	return t - start + f.now
}

func (f refresher) attributes(attrs pcommon.Map) {
	for id := range f.runs.ids(attrs) {
		id.SetStr(f.name(id.AsString()))
	}
}

// name keeps a run id that names a trace pointing at that trace.
func (f refresher) name(id string) string {
	var trace vocab.TraceID
	if trace.UnmarshalText([]byte(id)) == nil && !trace.IsZero() {
		return f.traceID(pcommon.TraceID(trace)).String()
	}
	return fmt.Sprintf("%s-%08x", id, uint32(f.seed))
}

func (f refresher) traceID(id pcommon.TraceID) pcommon.TraceID {
	if id.IsEmpty() {
		return id
	}
	return xxh3.Hash128Seed(id[:], f.seed).Bytes()
}

func (f refresher) spanID(id pcommon.SpanID) pcommon.SpanID {
	if !id.IsEmpty() {
		binary.BigEndian.PutUint64(id[:], xxh3.HashSeed(id[:], f.seed))
	}
	return id
}
