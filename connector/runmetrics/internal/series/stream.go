package series

import (
	"math"
	"sort"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// stream is the state behind the data points of one label set of one metric name.
type stream struct {
	amount amount
	// start is when amount was last zero.
	start pcommon.Timestamp
	// zeroAt is when a cumulative stream first offered its opening zero.
	zeroAt pcommon.Timestamp
	// opened is set once that zero need not be offered again.
	opened bool
	// unsent is set while part of amount is in no accepted flush.
	unsent bool
	latest exemplar
}

// amount is the value of a counter or, with sum and buckets, of a histogram.
type amount struct {
	count   int64
	sum     float64
	buckets []uint64
}

// exemplar is the verdict span that last added to a stream.
type exemplar struct {
	trace pcommon.TraceID
	span  pcommon.SpanID
	at    pcommon.Timestamp
	value float64
}

// increase stops at the largest count, since a wrapped one would read as a reset.
func (a *amount) increase(by uint64) {
	a.count += int64(min(by, uint64(math.MaxInt64-a.count)))
}

func (a *amount) observe(seconds float64) {
	if a.buckets == nil {
		a.buckets = make([]uint64, len(durationBounds)+1)
	}
	a.increase(1)
	a.sum += seconds
	a.buckets[sort.SearchFloat64s(durationBounds, seconds)]++
}

func (a *amount) merge(other amount) {
	a.increase(uint64(other.count))
	a.sum += other.sum
	if a.buckets == nil {
		a.buckets = other.buckets
		return
	}
	for i, count := range other.buckets {
		a.buckets[i] += count
	}
}
