package replay

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// refresher derives new ids from old ones and a seed, so that parents and links
// match without a table. An absent id or time stays absent.
type refresher struct {
	runs *runs
	now  pcommon.Timestamp
	seed uint64
}

func newRefresher(runs *runs, now time.Time) refresher {
	return refresher{runs, pcommon.NewTimestampFromTime(now), rand.Uint64()}
}

func (f refresher) apply(traces ptrace.Traces) {
	for _, resource := range traces.ResourceSpans().All() {
		f.attributes(resource.Resource().Attributes())
		for span := range spansOf(resource) {
			f.times(span)
			f.attributes(span.Attributes())
			span.SetTraceID(f.traceID(span.TraceID()))
			span.SetSpanID(f.spanID(span.SpanID()))
			span.SetParentSpanID(f.spanID(span.ParentSpanID()))
			for _, link := range span.Links().All() {
				link.SetTraceID(f.traceID(link.TraceID()))
				link.SetSpanID(f.spanID(link.SpanID()))
			}
		}
	}
}

func (f refresher) times(span ptrace.Span) {
	start := f.runs.byTrace[span.TraceID()].root().start
	shift := func(t pcommon.Timestamp) pcommon.Timestamp {
		if t == 0 || start == math.MaxUint64 {
			return t
		}
		return t - start + f.now
	}
	span.SetStartTimestamp(shift(span.StartTimestamp()))
	span.SetEndTimestamp(shift(span.EndTimestamp()))
	for _, event := range span.Events().All() {
		event.SetTimestamp(shift(event.Timestamp()))
	}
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
