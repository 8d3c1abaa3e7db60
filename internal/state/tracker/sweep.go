package tracker

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Sweep judges the runs whose timers have fired and lets go of those whose time is
// up. What the caller does not take is left for the next sweep.
func (t *Tracker) Sweep(now time.Duration) iter.Seq[*Changes] {
	t.indexLinks()
	t.latest = max(t.latest, now)
	t.forgotten.Age(now)
	return inPieces(t, t.due(now), func(p *part, changes *Changes) {
		g := t.gather(p, usualReach)
		if g.drop(now, changes) {
			return
		}
		r := g.review(now, changes)
		crowded := r.isCrowded()
		for _, run := range r.runs {
			if crowded {
				r.evict(run)
				continue
			}
			if run.pending {
				if by, at := r.closure(run); at <= now {
					r.close(run, by)
				}
			}
			r.retire(run)
		}
		r.settle()
	})
}

func (r *review) close(run *trackedRun, by vocab.ClosedBy) {
	switch {
	case by == vocab.ClosedByLimit:
		r.judge(run, by, vocab.LossDuration)
	case by == vocab.ClosedByShutdown && !run.Ended:
		r.judge(run, by, vocab.LossRestart)
	default:
		r.judge(run, by, vocab.LossNone)
	}
}

// drop forgets a part without decoding it, if it is alone and needs no remnant. That is how most runs go.
func (g *gathering) drop(now time.Duration, changes *Changes) (dropped bool) {
	v := g.views[0]
	if len(g.views) > 1 || v.phase == phaseOpen || v.part.keepUntil > now {
		return false
	}
	v.locked(func(p *part, stale bool) {
		if dropped = !stale; dropped {
			g.forget(p, changes)
		}
	})
	return dropped
}

// due yields parts until none is due. The caller must forget or reschedule each.
func (t *Tracker) due(now time.Duration) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for i := range t.shards {
			for p := t.nextDue(&t.shards[i], now); p != nil; p = t.nextDue(&t.shards[i], now) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (t *Tracker) nextDue(s *shard, now time.Duration) *part {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 && s.queue[0].due <= now {
		p := s.queue[0].part
		// Arrivals do not push a timer back, which would cost each span a heap operation.
		closes := t.earliestClosure(p)
		if p.phase != phaseOpen || closes <= now || p.shared {
			return p
		}
		p.schedule(closes)
	}
	return nil
}

// Stop judges every open run because the collector is stopping with no storage.
func (t *Tracker) Stop(now time.Duration) iter.Seq[*Changes] {
	return t.judgeAll(now, usualReach, func(*review, *trackedRun) vocab.ClosedBy { return vocab.ClosedByShutdown })
}

// EndOfInput judges every open run as if its timer had fired.
func (t *Tracker) EndOfInput() iter.Seq[*Changes] {
	return t.judgeAll(0, wholeReach, func(r *review, run *trackedRun) vocab.ClosedBy {
		if r.hasTooManyCalls(run) {
			return vocab.ClosedByLimit
		}
		by, _ := r.timer(run)
		return by
	})
}

func (t *Tracker) judgeAll(now time.Duration, reach int, closedBy func(*review, *trackedRun) vocab.ClosedBy) iter.Seq[*Changes] {
	t.indexLinks()
	var open []candidate
	t.all(func(p *part) {
		if p.phase == phaseOpen {
			open = append(open, p.candidate())
		}
	})
	slices.SortFunc(open, oldestFirst)
	return inPieces(t, unchanged(slices.Values(open)), func(p *part, changes *Changes) {
		r := t.gather(p, reach).review(now, changes)
		for _, run := range r.runs {
			if run.pending {
				r.close(run, closedBy(r, run))
			}
		}
		r.settle()
	})
}

// candidate is a part as it stood when upkeep listed it.
type candidate struct {
	part  *part
	life  Life
	size  int64
	phase phase
}

func (p *part) candidate() candidate { return candidate{p, p.life, p.size, p.phase} }

func oldestFirst(a, b candidate) int { return cmp.Compare(a.life, b.life) }

// unchanged skips the candidates that have been dealt with in another's review.
func unchanged(candidates iter.Seq[candidate]) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for c := range candidates {
			c.part.shard.mu.Lock()
			same := c.part.life == c.life && c.part.phase == c.phase
			c.part.shard.mu.Unlock()
			if same && !yield(c.part) {
				return
			}
		}
	}
}
