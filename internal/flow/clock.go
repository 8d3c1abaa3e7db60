// Package flow measures the time during which spans could have arrived. While
// the pipeline downstream refuses or blocks, senders are held back, and their
// silence says nothing about their runs.
package flow

import (
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
)

// RefusalHold is how long a refusal stops the clock if nothing is accepted
// meanwhile: the longest that a sender with the collector's defaults backs off.
const RefusalHold = 45 * time.Second

// Clock runs from zero, and stands still while the pipeline is stalled. It takes no lock.
type Clock struct {
	wall     clockwork.Clock
	patience time.Duration
	state    atomic.Pointer[state]
}

type state struct {
	// elapsed is the reading at the time at.
	elapsed time.Duration
	at      time.Time

	inFlight int
	// progress is when a call downstream last returned, or the first of those in flight began.
	progress     time.Time
	refusedUntil time.Time
}

// NewClock starts a clock. Downstream counts as blocked once no call has
// returned for as long as patience.
func NewClock(wall clockwork.Clock, patience time.Duration) *Clock {
	c := &Clock{wall: wall, patience: patience}
	c.state.Store(&state{at: wall.Now()})
	return c
}

// Now is the time that has flowed since the clock started.
func (c *Clock) Now() time.Duration { return c.reading(c.state.Load(), c.wall.Now()) }

func (c *Clock) reading(s *state, now time.Time) time.Duration {
	from, to := s.at, now
	if s.refusedUntil.After(from) {
		from = s.refusedUntil
	}
	if blocked := s.progress.Add(c.patience); s.inFlight > 0 && blocked.Before(to) {
		to = blocked
	}
	return s.elapsed + max(0, to.Sub(from))
}

// Reply is how a call downstream ended.
type Reply uint8

// The values of Reply.
const (
	Accepted Reply = iota
	// Refused sends a sender away to retry later.
	Refused
	// Inconclusive says nothing about whether senders are held back.
	Inconclusive
)

// Begin notes that a call downstream starts.
func (c *Clock) Begin() {
	c.update(func(s *state) {
		if s.inFlight++; s.inFlight == 1 {
			s.progress = s.at
		}
	})
}

// End notes that a call downstream has returned.
func (c *Clock) End(reply Reply) {
	c.update(func(s *state) {
		s.inFlight--
		s.progress = s.at
		switch reply {
		case Accepted:
			s.refusedUntil = time.Time{}
		case Refused:
			s.refusedUntil = s.at.Add(RefusalHold)
		case Inconclusive:
		}
	})
}

func (c *Clock) update(change func(*state)) {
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
