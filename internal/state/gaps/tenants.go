package gaps

import (
	"sync"
	"sync/atomic"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Tenants is the tenants that may have state. Known ones are found without a lock.
type Tenants struct {
	limit int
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
func (t *Tenants) Admit(owner tenant.ID) bool {
	if _, known := t.known.Load(owner); known {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.count >= t.limit {
		_, known := t.known.Load(owner)
		t.crowded.Store(true)
		return known
	}
	if _, known := t.known.LoadOrStore(owner, t.LastTurnedAway()); !known {
		t.count++
	}
	return true
}

// TurnedAway notes that the spans of a tenant without a place went unread.
func (t *Tenants) TurnedAway(now record.Time) { t.turnedAway.Store(uint64(now)) }

// LastTurnedAway is the latest time given to TurnedAway, or zero.
func (t *Tenants) LastTurnedAway() record.Time { return record.Time(t.turnedAway.Load()) }

// unreadBefore is the time up to which a tenant may have been among those turned away.
func (t *Tenants) unreadBefore(owner tenant.ID) record.Time {
	admitted, _ := t.known.Load(owner)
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
func (t *Tenants) LateAdmissions() []LateAdmission {
	var late []LateAdmission
	for owner, before := range t.known.Range {
		if a := (LateAdmission{owner.(tenant.ID), before.(record.Time)}); a.unreadBefore != 0 {
			late = append(late, a)
		}
	}
	return late
}

// RestoreLateAdmission replays one of LateAdmissions, after its tenant's traces.
// A tenant without any gives up its place, and is marked when it next gets one.
func (t *Tenants) RestoreLateAdmission(a LateAdmission) {
	if known := t.unreadBefore(a.owner); known < a.unreadBefore {
		t.known.CompareAndSwap(a.owner, known, a.unreadBefore)
	}
}

// Release makes room, once it is wanted, by dropping tenants that have no state.
func (t *Tenants) Release(withState func() map[tenant.ID]bool) {
	if !t.crowded.Swap(false) {
		return
	}
	inUse := withState()
	t.mu.Lock()
	defer t.mu.Unlock()
	for owner := range t.known.Range {
		if !inUse[owner.(tenant.ID)] {
			t.known.Delete(owner)
			t.count--
		}
	}
}
