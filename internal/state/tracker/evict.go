package tracker

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/judge/tally"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Eviction is what the memory limit has cost one trace.
type Eviction uint8

// The values of Eviction.
const (
	// EvictionEnded forgot an ended run before its late_window was up.
	EvictionEnded Eviction = iota
	// EvictionOpen and EvictionWaiting left a tombstone.
	EvictionOpen
	EvictionWaiting
	// EvictionTombstone left only a mark in the filter of forgotten traces.
	EvictionTombstone
)

const (
	// Eviction frees this part of the limit, so that its scan is paid for rarely.
	headroomShare = 8
	// Tombstones may take this part of the limit.
	tombstoneShare = 4
	maxAwaited     = 8
)

// OverLimit reports whether Evict has work to do.
func (t *Tracker) OverLimit() bool { return t.Memory() > t.settings.MaxMemory }

// Evict frees memory until there is room under the limit.
func (t *Tracker) Evict(now time.Duration) iter.Seq[*Changes] {
	t.indexLinks()
	return t.inPieces(unchanged(t.victims()), func(tr *trace, changes *Changes) {
		if v := t.view(tr); v.phase == phaseTombstone {
			t.dropTombstone(v, changes)
			return
		}
		views := t.gather(tr)
		h := &hearing{Tracker: t, now: now, changes: changes, views: views}
		if len(views) > 1 || views[0].phase != phaseEnded {
			h = t.hear(views, now, changes)
		}
		for _, u := range h.units() {
			if slices.Contains(u.views, views[0]) {
				h.evict(u)
			}
		}
	})
}

// victims yields traces, least missed first, for as long as memory is short.
// Within a phase it takes from the tenant that holds the most.
func (t *Tracker) victims() iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		goal := t.settings.MaxMemory - t.settings.MaxMemory/headroomShare
		var tombstones int64
		held := map[tenant.ID]int64{}
		queues := map[phase]map[tenant.ID][]candidate{}
		t.all(func(tr *trace) {
			if queues[tr.phase] == nil {
				queues[tr.phase] = map[tenant.ID][]candidate{}
			}
			queues[tr.phase][tr.key.Tenant] = append(queues[tr.phase][tr.key.Tenant], tr.candidate())
			held[tr.key.Tenant] += tr.size
			if tr.phase == phaseTombstone {
				tombstones += tr.size
			}
		})

		for c := range fromLargest(queues[phaseEnded], held, oldestFirst) {
			if t.Memory() <= goal || !yield(c) {
				return
			}
		}
		for c := range fromLargest(queues[phaseTombstone], held, oldestFirst) {
			if tombstones <= t.settings.MaxMemory/tombstoneShare {
				break
			}
			if tombstones -= c.size; !yield(c) {
				return
			}
		}
		rest := map[tenant.ID][]candidate{}
		for _, p := range []phase{phaseUnended, phaseWaiting, phaseOpen} {
			for owner, queue := range queues[p] {
				rest[owner] = append(rest[owner], queue...)
			}
		}
		for c := range fromLargest(rest, held, judgedThenNewest) {
			if t.Memory() <= goal || !yield(c) {
				return
			}
		}
	}
}

func oldestFirst(a, b candidate) int { return cmp.Compare(a.life, b.life) }

// judgedThenNewest takes the runs that have a verdict, oldest first, and then
// the open ones, newest first. Taking the oldest open run, which is the next to
// end, would leave no run whole under a lasting overload.
func judgedThenNewest(a, b candidate) int {
	if a.phase == phaseOpen && b.phase == phaseOpen {
		return oldestFirst(b, a)
	}
	return cmp.Or(cmp.Compare(a.phase, b.phase), oldestFirst(a, b))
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

// isCrowded reports whether linked traces, as under a run id that never changes,
// have grown too large to decode together. The largest is charged for itself.
func (h *hearing) isCrowded() bool {
	var total, largest int64
	for _, v := range h.views {
		total, largest = total+int64(v.records.Len()), max(largest, int64(v.records.Len()))
	}
	return (total-largest)*heardRecordSize > h.settings.MaxMemory/hearingShare
}

func (h *hearing) evict(u *unit) {
	standing := u.views[0].phase
	if len(u.runs) > 0 {
		standing, _ = h.outlook(u)
	}
	if standing == phaseTombstone {
		h.schedule(u, standing, u.views[0].trace.judgedAt+h.tombstoneLife(u.views[0].trace))
		return
	}
	if standing == phaseEnded {
		if h.forgetUnit(u) {
			// A repeat of the run's last batch, or its next trace, could look clean alone.
			for _, v := range u.views {
				h.endedEarly.add(v.trace.ownLink(), h.settings.MaxMemory)
				for _, l := range v.links {
					if l.kind == linkRun {
						h.endedEarly.add(l, h.settings.MaxMemory)
					}
				}
			}
			h.changes.Evictions = append(h.changes.Evictions, EvictionEnded)
		}
		return
	}

	for _, run := range u.runs {
		if run.pending {
			h.pronounce(run, vocab.ClosedByLimit)
		}
		run.ledger.lost, run.ledger.reported, h.revised = true, tally.WithoutCalls(run.ledger.reported), true
	}
	for _, v := range u.views {
		v.locked(func(tr *trace, _ bool) { h.entomb(tr, u.runs) })
	}
	h.storeLedgers()
	if standing == phaseWaiting {
		h.changes.Evictions = append(h.changes.Evictions, EvictionWaiting)
	} else {
		h.changes.Evictions = append(h.changes.Evictions, EvictionOpen)
	}
}

// entomb drops a trace's records, and keeps what will tell its remainder.
// It needs the trace's shard locked.
func (h *hearing) entomb(tr *trace, runs []*heardRun) {
	await := func(tool record.Hash) {
		if len(tr.awaited) < maxAwaited && !slices.Contains(tr.awaited, tool) {
			tr.awaited = append(tr.awaited, tool)
		}
	}
	for _, run := range runs {
		for _, waiting := range run.Pause.Calls {
			await(toolHash(waiting))
		}
		if run.Waiting() && len(run.Pause.Calls) == 0 {
			await(noTool)
		}
	}
	tr.log, tr.calls, tr.plain, tr.lost = codec.Log{}, 0, 0, true
	tr.hasRoot, tr.mayClose = false, false
	tr.life, tr.judgedAt = Life(h.lives.Add(1)), h.now
	tr.setPhase(phaseTombstone)
	tr.resize()
	tr.schedule(h.now + h.tombstoneLife(tr))
	h.changes.States = append(h.changes.States, tr.state())
}

func (t *Tracker) dropTombstone(v *view, changes *Changes) {
	if !(&hearing{Tracker: t, changes: changes}).forgetUnit(&unit{views: []*view{v}}) {
		return
	}
	t.forgotten.add(v.trace.ownLink(), t.settings.MaxMemory)
	for _, l := range v.links {
		if l.kind != linkConversation {
			t.forgotten.add(l, t.settings.MaxMemory)
		}
	}
	changes.Evictions = append(changes.Evictions, EvictionTombstone)
}
