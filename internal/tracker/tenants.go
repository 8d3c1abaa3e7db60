package tracker

import (
	"sync"
	"sync/atomic"

	"github.com/runfailure/runfailure/internal/tenant"
)

// tenantSet is the tenants that may have state. Known ones are found without a lock.
type tenantSet struct {
	known sync.Map
	mu    sync.Mutex
	count int
	// crowded is set when a tenant was turned away.
	crowded atomic.Bool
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
	if _, known := set.known.LoadOrStore(owner, struct{}{}); !known {
		set.count++
	}
	return true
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
