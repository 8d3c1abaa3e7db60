package tracker

import (
	"sync"
	"sync/atomic"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// tenantSet is the tenants that may have state. Known ones are found without a lock.
type tenantSet struct {
	// known maps each to the value of turnedAway when it was admitted.
	known sync.Map
	mu    sync.Mutex
	count int
	// crowded is set when a tenant was turned away.
	crowded atomic.Bool
	// turnedAway is when that last happened, by the wall clock.
	turnedAway atomic.Uint64
}

// Admit reports whether a tenant is within the limit on their number.
func (t *Tracker) Admit(owner tenant.ID) bool {
	set := &t.tenants
	if _, known := set.known.Load(owner); known {
		return true
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.count >= t.settings.MaxTenants {
		_, known := set.known.Load(owner)
		set.crowded.Store(true)
		return known
	}
	if _, known := set.known.LoadOrStore(owner, t.LastTurnedAway()); !known {
		set.count++
	}
	return true
}

// TurnedAway notes that the spans of a tenant without a place went unread. It is safe for concurrent use.
func (t *Tracker) TurnedAway(now record.Time) { t.tenants.turnedAway.Store(uint64(now)) }

// LastTurnedAway is the latest time given to TurnedAway, or zero.
func (t *Tracker) LastTurnedAway() record.Time { return record.Time(t.tenants.turnedAway.Load()) }

// unreadBefore is the time up to which a tenant may have been among those turned away.
func (t *Tracker) unreadBefore(owner tenant.ID) record.Time {
	admitted, _ := t.tenants.known.Load(owner)
	before, _ := admitted.(record.Time)
	return before
}

// LateAdmission is a tenant that got its place after some were turned away.
type LateAdmission struct {
	owner        tenant.ID
	unreadBefore record.Time
}

// Code writes or reads the admission.
func (a *LateAdmission) Code(c *codec.Coder) {
	codec.Text(c, &a.owner)
	codec.Number(c, &a.unreadBefore)
}

// LateAdmissions lists them, for a journal to start afresh from.
func (t *Tracker) LateAdmissions() []LateAdmission {
	var late []LateAdmission
	for owner, before := range t.tenants.known.Range {
		if a := (LateAdmission{owner.(tenant.ID), before.(record.Time)}); a.unreadBefore != 0 {
			late = append(late, a)
		}
	}
	return late
}

// RestoreLateAdmission replays one of LateAdmissions, after its tenant's traces.
// A tenant without any gives up its place, and is marked when it next gets one.
func (t *Tracker) RestoreLateAdmission(a LateAdmission) {
	if known := t.unreadBefore(a.owner); known < a.unreadBefore {
		t.tenants.known.CompareAndSwap(a.owner, known, a.unreadBefore)
	}
}

// releaseTenants makes room, once it is wanted, by dropping tenants that have no state.
func (t *Tracker) releaseTenants() {
	set := &t.tenants
	if !set.crowded.Swap(false) {
		return
	}
	inUse := map[tenant.ID]bool{}
	t.all(func(tr *trace) { inUse[tr.key.Tenant] = true })
	set.mu.Lock()
	defer set.mu.Unlock()
	for owner := range set.known.Range {
		if !inUse[owner.(tenant.ID)] {
			set.known.Delete(owner)
			set.count--
		}
	}
}
