package tracker

import (
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// earliestClosure is the soonest that a timer could close a run in the trace,
// as far as can be told without assembling it.
func (t *Tracker) earliestClosure(tr *trace) time.Duration {
	if tr.urgent {
		return 0
	}
	quiet := t.settings.IdleTimeout
	if tr.hasRoot || tr.mayClose || tr.mayPause {
		quiet = min(quiet, t.settings.OrphanGrace)
	}
	if tr.hasRoot {
		quiet = min(quiet, t.settings.Grace)
	}
	// Past the limit there is a verdict that says so, and only timers are left.
	if limit := tr.openSince + t.settings.MaxRunDuration; limit >= tr.lastArrival || !tr.heardPastLimit {
		return min(tr.lastArrival+quiet, limit)
	}
	return tr.lastArrival + quiet
}

// closure is the timer or limit that will close a run if nothing more arrives, and when.
func (h *hearing) closure(run *heardRun) (vocab.ClosedBy, time.Duration) {
	by, quiet := h.timer(run)
	at := run.lastArrival() + min(quiet, h.settings.IdleTimeout)
	if limit := h.limitTime(run); limit < at && !run.wasLost() {
		return vocab.ClosedByLimit, limit
	}
	return by, at
}

// timer is how much quiet closes a run as it stands.
func (h *hearing) timer(run *heardRun) (vocab.ClosedBy, time.Duration) {
	switch {
	case run.Ended && run.RootArrived:
		return vocab.ClosedByRoot, h.settings.Grace
	case run.Ended:
		return vocab.ClosedByTop, h.settings.OrphanGrace
	case run.Waiting():
		return vocab.ClosedByIdle, h.settings.OrphanGrace
	default:
		return vocab.ClosedByIdle, h.settings.IdleTimeout
	}
}

// limitTime is when the run hits, or hit, max_calls_per_run or max_run_duration.
func (h *hearing) limitTime(run *heardRun) time.Duration {
	if len(run.Calls) > h.settings.MaxCallsPerRun || slices.ContainsFunc(run.views, func(v *view) bool { return v.overLimit }) {
		return 0
	}
	var since time.Duration
	for _, v := range run.views {
		since = max(since, v.openSince)
	}
	// In a shared trace, a run may be much younger than the trace.
	first := never
	for _, r := range run.Records {
		first = min(first, r.Arrived)
	}
	return max(since, first) + h.settings.MaxRunDuration
}

// lastArrival goes by the run's own spans where other runs keep its trace busy.
func (run *heardRun) lastArrival() time.Duration {
	var last time.Duration
	for _, v := range run.views {
		if !v.split {
			last = max(last, v.lastArrival)
		}
	}
	for _, r := range run.Records {
		last = max(last, r.Arrived)
	}
	return last
}

// standing is the run's phase, and for a run with a verdict how long it is remembered.
func (h *hearing) standing(run *heardRun) (phase, time.Duration) {
	switch {
	case run.pending:
		return phaseOpen, 0
	case run.Waiting():
		return phaseWaiting, h.settings.WaitWindow
	case !run.Ended:
		return phaseUnended, h.settings.MaxRunDuration
	default:
		return phaseEnded, h.settings.LateWindow
	}
}
