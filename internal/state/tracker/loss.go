package tracker

import (
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// BlindSpots are the times, by the wall clock, before which spans may have been
// missed. Zero means none.
type BlindSpots struct {
	// Started is when the collector began with no stored state.
	Started record.Time
	// Damaged is when it last began with a journal that had lost something.
	Damaged record.Time
}

// SetBlindSpots tells the tracker of the times before which it may have missed spans.
func (t *Tracker) SetBlindSpots(spots BlindSpots) { t.blindSpots = spots }

// loss says why some of the run's spans may be missing.
func (h *hearing) loss(run *heardRun, by vocab.ClosedBy) vocab.Loss {
	started := h.blindSpots.Started
	switch {
	case by == vocab.ClosedByLimit, run.wasLost(), h.limitTime(run) == 0, h.continuesLostTrace(run), h.mayContinueEvicted(run):
		return vocab.LossMemory
	case run.Start < h.unreadBefore(run.views[0].trace.key.Tenant):
		return vocab.LossMemory
	// No run that was open at the damage outlives max_run_duration.
	case run.Start < h.blindSpots.Damaged && h.now < h.settings.MaxRunDuration:
		return vocab.LossMemory
	case by == vocab.ClosedByShutdown && !run.Ended:
		return vocab.LossRestart
	case slices.ContainsFunc(run.Records, func(r *record.Record) bool { return r.Inherited }):
		return vocab.LossRebalance
	case run.Top != nil && run.Top.Start < started && started < run.Top.End:
		return vocab.LossRestart
	default:
		return vocab.LossNone
	}
}

func (run *heardRun) wasLost() bool {
	return slices.ContainsFunc(run.history(), func(l *ledger) bool { return l.lost })
}

func (h *hearing) continuesLostTrace(run *heardRun) bool {
	for _, v := range run.views {
		if own := v.trace.ownLink(); v.trace.lost || h.forgotten.mayHave(own) || h.endedEarly.mayHave(own) {
			return true
		}
	}
	owner := run.views[0].trace.key.Tenant
	named, pause := runLink(owner, run.ID), conversationLink(owner, run.Conversation).as(linkPause)
	if h.forgotten.mayHave(named) || h.endedEarly.mayHave(named) || run.Conversation != "" && h.forgotten.mayHave(pause) {
		return true
	}
	return slices.ContainsFunc(h.views, func(v *view) bool {
		if !v.trace.lost {
			return false
		}
		return slices.Contains(v.links, pause) && run.mayResume(v.trace.awaited) ||
			v.trace.ownLink() == named || slices.Contains(v.links, named)
	})
}

// mayContinueEvicted stands in for endedEarly after a restart. It holds for a
// run that is new since then, but began earlier or has an id that others may have had.
func (h *hearing) mayContinueEvicted(run *heardRun) bool {
	lost := &h.lostEndedEarly
	return lost.at != 0 && (run.Start < lost.at || run.ID != run.Traces[0].String()) &&
		!slices.ContainsFunc(run.views, func(v *view) bool { return v.life <= lost.lastRestored }) &&
		slices.ContainsFunc(run.views, func(v *view) bool { return v.openSince < h.settings.LateWindow })
}

// mayResume reports whether the run could take up a pause of which only the tools are known.
func (run *heardRun) mayResume(awaited []record.Hash) bool {
	return slices.ContainsFunc(run.Records, func(r *record.Record) bool { return r.Resumes }) ||
		slices.ContainsFunc(run.Calls, func(c assemble.Call) bool { return c.Tool != nil && slices.Contains(awaited, toolHash(&c)) })
}

// noTool is awaited by a run that waits with no waiting call, as on an interaction.
const noTool record.Hash = 0

func toolHash(call *assemble.Call) record.Hash { return record.Hash(xxh3.HashString(call.Name())) }

// tombstoneLife is how long an evicted trace's remainder may still come.
func (t *Tracker) tombstoneLife(tr *trace) time.Duration {
	if len(tr.awaited) > 0 {
		return max(t.settings.WaitWindow, t.settings.MaxRunDuration)
	}
	return t.settings.MaxRunDuration
}
