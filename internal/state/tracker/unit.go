package tracker

import (
	"slices"
	"time"
)

// unit is traces that share runs. They are remembered, forgotten and evicted
// together, so that no run is ever left with only some of its traces.
type unit struct {
	views []*view
	runs  []*heardRun
}

func (h *hearing) units() []*unit {
	if len(h.views) == 1 {
		return []*unit{{h.views, h.runs}}
	}
	units := make([]*unit, len(h.views))
	of := make(map[*view]*unit, len(h.views))
	for i, v := range h.views {
		units[i] = &unit{views: []*view{v}}
		of[v] = units[i]
	}
	for _, run := range h.runs {
		into := of[run.views[0]]
		into.runs = append(into.runs, run)
		for _, v := range run.views[1:] {
			if other := of[v]; other != into {
				into.views, into.runs = append(into.views, other.views...), append(into.runs, other.runs...)
				for _, moved := range other.views {
					of[moved] = into
				}
				*other = unit{}
			}
		}
	}
	return slices.DeleteFunc(units, func(u *unit) bool { return len(u.views) == 0 })
}

// outlook is the unit's phase and when it next needs a look: to close a run if
// it is open, else to be forgotten.
func (h *hearing) outlook(u *unit) (phase, time.Duration) {
	if len(u.runs) == 0 {
		v := u.views[0]
		if v.trace.lost {
			return phaseTombstone, max(v.trace.judgedAt, v.lastArrival) + h.tombstoneLife(v.trace)
		}
		// Only a framework's steps so far.
		return phaseUnended, v.lastArrival + h.settings.IdleTimeout
	}
	worst, memory, closes := phaseEnded, time.Duration(0), never
	for _, run := range u.runs {
		standing, remembered := h.standing(run)
		worst, memory = max(worst, standing), max(memory, remembered)
		if run.pending {
			_, at := h.closure(run)
			closes = min(closes, at)
		}
	}
	if worst == phaseOpen {
		return worst, closes
	}
	var judged time.Duration
	for _, v := range u.views {
		judged = max(judged, v.trace.judgedAt)
	}
	return worst, judged + memory
}

// adjourn stores the outcome of a hearing, and forgets or schedules its traces.
func (h *hearing) adjourn() {
	h.storeLedgers()
	for _, u := range h.units() {
		standing, due := h.outlook(u)
		if standing != phaseOpen && due <= h.now && h.forgetUnit(u) {
			continue
		}
		h.schedule(u, standing, due)
	}
}

func (h *hearing) schedule(u *unit, standing phase, due time.Duration) {
	for _, v := range u.views {
		v.locked(func(tr *trace, stale bool) {
			tr.heardPastLimit = h.now >= tr.openSince+h.settings.MaxRunDuration
			if stale {
				tr.schedule(max(h.earliestClosure(tr), h.now+1))
				return
			}
			if tr.setPhase(standing); standing == phaseEnded {
				tr.log.Rest()
				tr.resize()
			}
			tr.schedule(max(due, h.now+1))
		})
	}
}

// forgetUnit drops all of a unit's traces, or none if a span has just come for one.
// A trace that was evicted while it waited becomes a tombstone again: its remainder
// does not show the pause, whose resume may yet come.
func (h *hearing) forgetUnit(u *unit) bool {
	var locked []*shard
	for _, v := range u.views {
		if s := v.trace.shard; !slices.Contains(locked, s) {
			// Only upkeep holds two of these locks, so their order is free.
			s.mu.Lock()
			defer s.mu.Unlock()
			locked = append(locked, s)
		}
		if v.trace.arrivals != v.arrivals {
			return false
		}
	}
	for _, v := range u.views {
		if tr := v.trace; len(tr.awaited) > 0 && tr.phase != phaseTombstone {
			tr.ledgers = nil
			h.entomb(tr, nil)
			continue
		}
		h.forget(v.trace)
		h.changes.Forgotten = append(h.changes.Forgotten, Ref{v.trace.key, v.life})
	}
	return true
}
