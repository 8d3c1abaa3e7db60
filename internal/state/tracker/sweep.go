package tracker

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// Changes is a piece of upkeep's work. A journal must store it whole or not at all.
// Its memory is reused for the next piece.
type Changes struct {
	Verdicts  []wire.Verdict
	States    []State
	Forgotten []Ref
	Evictions []Eviction
}

var pieces = sync.Pool{New: func() any { return &Changes{} }}

func (c *Changes) reset() {
	clear(c.Verdicts)
	clear(c.States)
	*c = Changes{Verdicts: c.Verdicts[:0], States: c.States[:0]}
}

// A piece's verdicts leave as one request. It has to fit in a Kafka message of
// 1 MB, and to be small beside the memory limit.
const (
	maxPieceBytes  = 640 << 10
	pieceShare     = 32
	tracesPerPiece = 4096
)

// inPieces calls work on each trace, and yields the changes as they add up.
func (t *Tracker) inPieces(traces iter.Seq[*trace], work func(*trace, *Changes)) iter.Seq[*Changes] {
	return func(yield func(*Changes) bool) {
		limit := int(min(maxPieceBytes, t.settings.MaxMemory/pieceShare))
		changes, size := pieces.Get().(*Changes), 0
		defer pieces.Put(changes)
		defer changes.reset()
		for tr := range traces {
			earlier := len(changes.Verdicts)
			work(tr, changes)
			for i := earlier; i < len(changes.Verdicts); i++ {
				size += changes.Verdicts[i].Size()
			}
			if size >= limit || len(changes.States)+len(changes.Forgotten) >= tracesPerPiece {
				if !yield(changes) {
					return
				}
				changes.reset()
				size = 0
			}
		}
		if len(changes.Verdicts)+len(changes.States)+len(changes.Forgotten) > 0 {
			yield(changes)
		}
	}
}

// Sweep judges the runs whose timers have fired and forgets those whose time is
// up. What the caller does not take is left for the next sweep.
func (t *Tracker) Sweep(now time.Duration) iter.Seq[*Changes] {
	t.indexLinks()
	t.forgotten.age(now, t.settings.MaxRunDuration)
	t.endedEarly.age(now, t.settings.LateWindow)
	t.releaseTenants()
	return t.inPieces(t.due(now), func(tr *trace, changes *Changes) {
		views := t.gather(tr)
		// Alone, a trace that is not open is due only when its time is up.
		if len(views) == 1 && views[0].phase != phaseOpen && views[0].phase != phaseTombstone {
			if (&hearing{Tracker: t, now: now, changes: changes}).forgetUnit(&unit{views: views}) {
				return
			}
		}
		h := t.hear(views, now, changes)
		if h.isCrowded() {
			for _, u := range h.units() {
				h.evict(u)
			}
			return
		}
		for _, run := range h.runs {
			if by, at := h.closure(run); run.pending && at <= now {
				h.pronounce(run, by)
			}
		}
		h.adjourn()
	})
}

// due yields traces until none is due. The caller must forget or reschedule each.
func (t *Tracker) due(now time.Duration) iter.Seq[*trace] {
	return func(yield func(*trace) bool) {
		for i := range t.shards {
			for tr := t.nextDue(&t.shards[i], now); tr != nil; tr = t.nextDue(&t.shards[i], now) {
				if !yield(tr) {
					return
				}
			}
		}
	}
}

func (t *Tracker) nextDue(s *shard, now time.Duration) *trace {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 && s.queue[0].due <= now {
		tr := s.queue[0].trace
		// Arrivals do not push a timer back, which would cost each span a heap operation.
		closes := t.earliestClosure(tr)
		if tr.phase != phaseOpen || closes <= now || tr.isSplit() {
			return tr
		}
		tr.schedule(closes)
	}
	return nil
}

// Stop judges every open run because the collector is stopping with no storage.
func (t *Tracker) Stop(now time.Duration) iter.Seq[*Changes] {
	return t.judgeAll(now, func(*hearing, *heardRun) vocab.ClosedBy { return vocab.ClosedByShutdown })
}

// EndOfInput judges every open run as if its timer had fired.
func (t *Tracker) EndOfInput() iter.Seq[*Changes] {
	return t.judgeAll(0, func(h *hearing, run *heardRun) vocab.ClosedBy {
		if h.limitTime(run) == 0 {
			return vocab.ClosedByLimit
		}
		by, _ := h.timer(run)
		return by
	})
}

func (t *Tracker) judgeAll(now time.Duration, closedBy func(*hearing, *heardRun) vocab.ClosedBy) iter.Seq[*Changes] {
	t.indexLinks()
	var open []candidate
	t.all(func(tr *trace) {
		if tr.phase == phaseOpen {
			open = append(open, tr.candidate())
		}
	})
	slices.SortFunc(open, func(a, b candidate) int { return cmp.Compare(a.life, b.life) })
	return t.inPieces(unchanged(slices.Values(open)), func(tr *trace, changes *Changes) {
		h := t.hear(t.gather(tr), now, changes)
		for _, run := range h.runs {
			if run.pending {
				h.pronounce(run, closedBy(h, run))
			}
		}
		h.adjourn()
	})
}

// candidate is a trace as it stood when upkeep listed it.
type candidate struct {
	trace *trace
	life  Life
	size  int64
	phase phase
}

func (tr *trace) candidate() candidate { return candidate{tr, tr.life, tr.size, tr.phase} }

// unchanged skips the candidates that have been dealt with as part of another's group.
func unchanged(candidates iter.Seq[candidate]) iter.Seq[*trace] {
	return func(yield func(*trace) bool) {
		for c := range candidates {
			c.trace.shard.mu.Lock()
			same := c.trace.life == c.life && c.trace.phase == c.phase
			c.trace.shard.mu.Unlock()
			if same && !yield(c.trace) {
				return
			}
		}
	}
}
