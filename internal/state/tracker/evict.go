package tracker

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Eviction is what the memory limit has cost one run.
type Eviction uint8

// The values of Eviction.
const (
	// EvictionEnded let go of an ended run before its late_window was up.
	EvictionEnded Eviction = iota
	// EvictionOpen and EvictionWaiting left a remnant.
	EvictionOpen
	EvictionWaiting
	// EvictionRemnant left only a mark among the forgotten.
	EvictionRemnant
)

// Eviction frees this part of the limit, so that its scans are paid for rarely.
const headroomShare = 8

// stage is a kind of part to evict.
type stage struct {
	phases []phase
	// share is the part of the limit that these may keep. Zero spares none.
	share int64
	order func(a, b candidate) int
}

var (
	spareRemnants = stage{[]phase{phaseRemnant}, 8, oldestFirst}
	// Taking the oldest open run, which is the next to end, would leave no run whole under a lasting overload.
	newestFirst = func(a, b candidate) int { return oldestFirst(b, a) }

	// stages go from the least missed to the most.
	stages = []stage{
		{[]phase{phaseUnended, phaseWaiting}, 4, oldestFirst},
		spareRemnants,
		{[]phase{phaseEnded}, 0, oldestFirst},
		{[]phase{phaseUnended, phaseWaiting}, 0, oldestFirst},
		spareRemnants,
		{[]phase{phaseOpen}, 0, newestFirst},
		spareRemnants,
	}
)

// OverLimit reports whether Evict has work to do.
func (t *Tracker) OverLimit() bool { return t.Memory() > t.settings.MaxMemory }

// Evict frees memory. The remnants that it leaves may need another call.
func (t *Tracker) Evict(now time.Duration) iter.Seq[*Changes] {
	t.indexLinks()
	return inPieces(t, unchanged(t.victims()), func(p *part, changes *Changes) {
		g := t.gather(p, usualReach)
		first := g.views[0]
		if first.phase == phaseEnded && g.drop(now, changes) {
			changes.Evictions = append(changes.Evictions, EvictionEnded)
			return
		}
		r := g.review(now, changes)
		for _, run := range first.runs {
			r.evict(run)
		}
		if len(first.runs) == 0 {
			r.evictLoose(first)
		}
		r.settle()
	})
}

func (r *review) evict(run *trackedRun) {
	standing, _ := r.standing(run)
	eviction := EvictionOpen
	switch standing {
	case phaseRemnant:
		r.markForgotten(run)
		run.fate, eviction = fateDrop, EvictionRemnant
	case phaseEnded:
		r.letGo(run, vocab.LossExpired)
		eviction = EvictionEnded
	case phaseWaiting:
		r.letGo(run, vocab.LossMemory)
		eviction = EvictionWaiting
	case phaseOpen:
		r.judge(run, vocab.ClosedByLimit, vocab.LossMemory)
		r.letGo(run, vocab.LossMemory)
	default:
		r.letGo(run, vocab.LossMemory)
	}
	r.changes.Evictions = append(r.changes.Evictions, eviction)
}

// evictLoose drops a part that has no run yet. A run that comes later would miss its steps.
func (r *review) evictLoose(v *view) {
	v.locked(func(p *part, stale bool) {
		if stale || hasEvidence(v.records) {
			r.mark(traceLink(p.key.Trace), p.log.LastEnd())
		}
		r.remove(v)
	})
}

// victims yields parts for as long as memory is short. Within a stage it takes from the tenant that holds the most.
func (t *Tracker) victims() iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for _, s := range stages {
			// A part counts as freed whole, or an open run would go for the remnant of another.
			short := t.Memory() - (t.settings.MaxMemory - t.settings.MaxMemory/headroomShare)
			if short <= 0 {
				return
			}
			queues, held, size := t.candidates(s.phases)
			if s.share > 0 {
				short = min(short, size-t.settings.MaxMemory/s.share)
			}
			for c := range fromLargest(queues, held, s.order) {
				if short <= 0 {
					break
				}
				if short -= c.size; !yield(c) {
					return
				}
			}
		}
	}
}

// candidates lists each tenant's parts in some phases, with all that it holds and the size of those listed.
func (t *Tracker) candidates(phases []phase) (queues map[tenant.ID][]candidate, held map[tenant.ID]int64, size int64) {
	queues, held = map[tenant.ID][]candidate{}, map[tenant.ID]int64{}
	t.all(func(p *part) {
		if held[p.key.Tenant] += p.size; slices.Contains(phases, p.phase) {
			queues[p.key.Tenant], size = append(queues[p.key.Tenant], p.candidate()), size+p.size
		}
	})
	return queues, held, size
}

func fromLargest(queues map[tenant.ID][]candidate, held map[tenant.ID]int64, order func(a, b candidate) int) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		var owners []tenant.ID
		for owner, queue := range queues {
			slices.SortFunc(queue, order)
			owners = append(owners, owner)
		}
		for len(owners) > 0 {
			largest := slices.MaxFunc(owners, func(a, b tenant.ID) int { return cmp.Compare(held[a], held[b]) })
			c := queues[largest][0]
			if queues[largest] = queues[largest][1:]; len(queues[largest]) == 0 {
				owners = slices.DeleteFunc(owners, func(owner tenant.ID) bool { return owner == largest })
			}
			if held[largest] -= c.size; !yield(c) {
				return
			}
		}
	}
}
