package engine

import (
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
)

// refusalHold is how long a refusal stops the clock if nothing is accepted
// meanwhile: the longest that a sender with the collector's defaults backs off.
const refusalHold = 45 * time.Second

// flowClock measures the time during which spans could have arrived. While the pipeline
// downstream refuses or blocks, senders are held back, and their silence says nothing
// about their runs. It takes no lock.
type flowClock struct {
	wall     clockwork.Clock
	patience time.Duration
	state    atomic.Pointer[flowState]
}

type flowState struct {
	// elapsed is the reading at the time at.
	elapsed time.Duration
	at      time.Time

	inFlight int
	// progress is when a call downstream last returned, or the first of those in flight began.
	progress     time.Time
	refusedUntil time.Time
}

// newFlowClock starts a clock. Downstream counts as blocked once no call has
// returned for as long as patience.
func newFlowClock(wall clockwork.Clock, patience time.Duration) *flowClock {
	c := &flowClock{wall: wall, patience: patience}
	c.state.Store(&flowState{at: wall.Now()})
	return c
}

// Set makes the clock go on from a reading.
func (c *flowClock) Set(reading time.Duration) {
	c.update(func(s *flowState) { s.elapsed = reading })
}

// Now is the time that has flowed since the clock started.
func (c *flowClock) Now() time.Duration { return c.reading(c.state.Load(), c.wall.Now()) }

func (c *flowClock) reading(s *flowState, now time.Time) time.Duration {
	from, to := s.at, now
	if s.refusedUntil.After(from) {
		from = s.refusedUntil
	}
	if blocked := s.progress.Add(c.patience); s.inFlight > 0 && blocked.Before(to) {
		to = blocked
	}
	return s.elapsed + max(0, to.Sub(from))
}

// downstreamReply is how a call downstream ended.
type downstreamReply uint8

const (
	accepted downstreamReply = iota
	// refused sends a sender away to retry later.
	refused
	// inconclusive says nothing about whether senders are held back.
	inconclusive
)

// Begin notes that a call downstream starts.
func (c *flowClock) Begin() {
	c.update(func(s *flowState) {
		if s.inFlight++; s.inFlight == 1 {
			s.progress = s.at
		}
	})
}

// End notes that a call downstream has returned.
func (c *flowClock) End(reply downstreamReply) {
	c.update(func(s *flowState) {
		s.inFlight--
		s.progress = s.at
		switch reply {
		case accepted:
			s.refusedUntil = time.Time{}
		case refused:
			s.refusedUntil = s.at.Add(refusalHold)
		case inconclusive:
		}
	})
}

func (c *flowClock) update(change func(*flowState)) {
	for {
		old, now := c.state.Load(), c.wall.Now()
		next := *old
		next.elapsed, next.at = c.reading(old, now), now
		change(&next)
		if c.state.CompareAndSwap(old, &next) {
			return
		}
	}
}
