package workload

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Clock moves runs from the past to the present, for rules that compare span
// times with the collector's own. The zero value is ready.
type Clock struct {
	last  pcommon.Timestamp
	began map[pcommon.TraceID]pcommon.Timestamp
}

// Stamp makes spans end now, in order, and returns them. A root starts with the
// first span of its trace that was stamped.
func (c *Clock) Stamp(spans []ptrace.Span) []ptrace.Span {
	if c.began == nil {
		c.began = map[pcommon.TraceID]pcommon.Timestamp{}
	}
	for _, span := range spans {
		c.last = max(c.last+1, pcommon.NewTimestampFromTime(time.Now()))
		if c.began[span.TraceID()] == 0 {
			c.began[span.TraceID()] = c.last
		}
		span.SetStartTimestamp(c.last)
		span.SetEndTimestamp(c.last)
		if span.ParentSpanID().IsEmpty() {
			span.SetStartTimestamp(c.began[span.TraceID()])
		}
	}
	return spans
}
