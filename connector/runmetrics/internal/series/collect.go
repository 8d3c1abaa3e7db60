package series

import (
	"time"

	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

// Flush says whether another flush will follow.
type Flush uint8

// The values of Flush.
const (
	FlushPeriodic Flush = iota
	FlushLast
)

// tick is the finest step between two samples that Prometheus tells apart.
const tick = pcommon.Timestamp(time.Millisecond)

// Batch is one flush of a table. Call Settle with the result of exporting it.
type Batch struct {
	Metrics pmetric.Metrics
	// taken is what to put back if the export is refused.
	taken []taken
	// opening are the streams whose zero is in the batch.
	opening []*stream
}

type taken struct {
	from *stream
	// amount is zero for a cumulative stream, which keeps its own.
	amount amount
	start  pcommon.Timestamp
}

// Collect writes the table's data points.
func (t *Table) Collect(now time.Time, flush Flush) *Batch {
	// Time moves on even if the clock does not, with room for a zero in between.
	t.collected = max(pcommon.NewTimestampFromTime(now), t.collected+2*tick)
	out := newWriter(t)
	batch := &Batch{Metrics: out.metrics}
	for k, row := range t.rows {
		for dir, stream := range row.streams {
			switch {
			case stream == nil:
			case t.settings.Delta:
				batch.addDelta(out, name{&k, direction(dir)}, stream, t.collected)
			default:
				batch.addCumulative(out, name{&k, direction(dir)}, stream, t.collected, flush)
			}
		}
	}
	return batch
}

func (b *Batch) addDelta(out *writer, n name, s *stream, now pcommon.Timestamp) {
	if !s.unsent {
		return
	}
	out.write(n, s.start, now, s.amount, s.latest)
	b.taken = append(b.taken, taken{from: s, amount: s.amount, start: s.start})
	s.amount, s.start, s.unsent = amount{}, now, false
}

// addCumulative opens a stream with a flush of zero, which a scraper needs in
// order to see the first count as an increase. A refused zero is offered again
// with its first timestamp, and no longer holds the value back: the refusal may
// have come from just one of several exporters.
func (b *Batch) addCumulative(out *writer, n name, s *stream, now pcommon.Timestamp, flush Flush) {
	if !s.opened {
		first := s.zeroAt == 0
		if first {
			s.zeroAt = now - tick
			s.start = min(s.start, s.zeroAt)
		}
		out.write(n, s.start, s.zeroAt, amount{}, exemplar{})
		b.opening = append(b.opening, s)
		if first && flush == FlushPeriodic {
			return
		}
	}
	out.write(n, s.start, now, s.amount, s.latest)
	if s.unsent {
		b.taken = append(b.taken, taken{from: s, start: s.start})
		s.unsent = false
	}
}

// Settle records how the export went. After an error, all counts of the batch
// are in the next one.
func (b *Batch) Settle(err error) {
	// A backend may reject a zero for good because it has grown too old.
	if err == nil || consumererror.IsPermanent(err) {
		for _, stream := range b.opening {
			stream.opened = true
		}
	}
	if err == nil {
		return
	}
	for _, taken := range b.taken {
		taken.from.amount.merge(taken.amount)
		taken.from.start, taken.from.unsent = taken.start, true
	}
}
