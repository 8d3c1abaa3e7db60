package tracker

import (
	"time"

	"github.com/runfailure/runfailure/internal/state/codec"
)

// view is a trace at one moment, for upkeep to work on while spans keep coming.
type view struct {
	trace                  *trace
	life                   Life
	records                codec.Snapshot
	links                  []link
	arrivals               int
	openSince, lastArrival time.Duration
	phase                  phase
	overLimit, split       bool
}

func (t *Tracker) view(tr *trace) *view {
	tr.shard.mu.Lock()
	defer tr.shard.mu.Unlock()
	t.index(tr)
	tr.urgent = false
	return &view{
		trace: tr, life: tr.life, records: tr.log.Snapshot(), links: tr.links, arrivals: tr.arrivals,
		openSince: tr.openSince, lastArrival: tr.lastArrival,
		phase: tr.phase, overLimit: tr.overLimit, split: tr.isSplit(),
	}
}

// locked calls change with the trace's shard locked, saying whether a span has come since the view.
func (v *view) locked(change func(tr *trace, stale bool)) {
	v.trace.shard.mu.Lock()
	defer v.trace.shard.mu.Unlock()
	change(v.trace, v.trace.arrivals != v.arrivals)
}
