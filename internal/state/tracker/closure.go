package tracker

import (
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// earliestClosure is the soonest that a timer could close a run in the part,
// as far as can be told without assembling it.
func (t *Tracker) earliestClosure(p *part) time.Duration {
	if p.urgent {
		return 0
	}
	quiet := t.settings.IdleTimeout
	if p.hasRoot || p.mayClose || p.mayPause || p.shared {
		quiet = min(quiet, t.settings.OrphanGrace)
	}
	if p.hasRoot || p.shared {
		quiet = min(quiet, t.settings.Grace)
	}
	// Past the limit there is a verdict that says so, and only timers are left.
	if limit := p.openSince + t.settings.MaxRunDuration; limit >= p.lastArrival || !p.seenPastLimit {
		return min(p.lastArrival+quiet, limit)
	}
	return p.lastArrival + quiet
}

// closure is the timer or limit that will close a run if nothing more arrives, and when.
func (r *review) closure(run *trackedRun) (vocab.ClosedBy, time.Duration) {
	by, quiet := r.timer(run)
	at := run.lastArrival() + min(quiet, r.settings.IdleTimeout)
	if limit := r.limitTime(run); limit < at && run.earlierLoss() == vocab.LossNone {
		return vocab.ClosedByLimit, limit
	}
	return by, at
}

// timer is how much quiet closes a run as it stands.
func (r *review) timer(run *trackedRun) (vocab.ClosedBy, time.Duration) {
	switch {
	case run.Ended && run.RootArrived:
		return vocab.ClosedByRoot, r.settings.Grace
	case run.Ended:
		return vocab.ClosedByTop, r.settings.OrphanGrace
	case run.Waiting():
		return vocab.ClosedByIdle, r.settings.OrphanGrace
	default:
		return vocab.ClosedByIdle, r.settings.IdleTimeout
	}
}

func (r *review) hasTooManyCalls(run *trackedRun) bool {
	return len(run.Calls) > r.settings.MaxCallsPerRun ||
		slices.ContainsFunc(run.Records, func(rec *record.Record) bool { return rec.Loss == vocab.LossCalls })
}

// limitTime is when the run hits, or hit, max_calls_per_run or max_run_duration.
func (r *review) limitTime(run *trackedRun) time.Duration {
	if r.hasTooManyCalls(run) {
		return 0
	}
	// In a shared trace, a run may be much younger than the part.
	since := r.now
	for _, rec := range run.Records {
		if r.holder(rec).isMain() {
			since = min(since, rec.Arrived)
		}
	}
	for _, v := range run.views {
		if v.isMain() {
			since = max(since, v.openSince)
		}
	}
	return since + r.settings.MaxRunDuration
}

// lastArrival goes by the run's own spans where other runs keep its trace busy.
func (run *trackedRun) lastArrival() time.Duration {
	var last time.Duration
	for _, v := range run.views {
		if !v.shared {
			last = max(last, v.lastArrival)
		}
	}
	for _, rec := range run.Records {
		last = max(last, rec.Arrived)
	}
	return last
}
