package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/remnant"
	"github.com/runfailure/runfailure/internal/judge/tally"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// fate is what a review does with a run's records.
type fate uint8

const (
	fateStay fate = iota
	// fateFile moves them out of the traces that the run shares.
	fateFile
	fateRemnant
	fateDrop
)

// standing is the run's phase, and when it next needs a look: to be closed if it is open, else to be let go.
func (r *review) standing(run *trackedRun) (phase, time.Duration) {
	switch {
	case run.pending:
		_, at := r.closure(run)
		return phaseOpen, at
	case run.isRemnant:
		return phaseRemnant, r.expiry(run, cmp.Or(run.ledger.keepFor, r.settings.MaxRunDuration))
	case run.Waiting():
		return phaseWaiting, r.expiry(run, r.settings.WaitWindow)
	case !run.Ended:
		return phaseUnended, r.expiry(run, r.settings.MaxRunDuration)
	case run.AwaitsParent():
		// The parent's next call may take as long as any gap within a run.
		return phaseEnded, r.expiry(run, max(r.settings.LateWindow, r.settings.IdleTimeout))
	default:
		return phaseEnded, r.expiry(run, r.settings.LateWindow)
	}
}

// expiry is when a window after the run's verdict is over. After a restart, senders get a late_window to catch up.
func (r *review) expiry(run *trackedRun, window time.Duration) time.Duration {
	return max(run.ledger.judgedAt+window, r.restoredAt+min(window, r.settings.LateWindow))
}

// keepUntil is the time up to which a later part of a judged run must not be taken for all of it.
func (r *review) keepUntil(run *trackedRun) time.Duration {
	standing, due := r.standing(run)
	switch {
	case standing != phaseEnded:
		return due
	case !run.ledger.leftTrouble() && !slices.ContainsFunc(run.Calls, func(c assemble.Call) bool { return c.Tool != nil && c.Tool.Action.Once }):
		return 0
	case !run.RootArrived, run.Top.Turn.Part == record.PartWhole && !run.Top.Parent.IsZero():
		// Its parent is missing, or may be in a turn whose subagent this is, so it has not provably ended.
		return max(due, run.ledger.judgedAt+r.settings.MaxRunDuration)
	default:
		return due
	}
}

// retire lets go of a run whose time is up, and files one that shares its trace.
func (r *review) retire(run *trackedRun) {
	switch standing, due := r.standing(run); {
	case standing == phaseOpen:
	case due <= r.now:
		r.letGo(run, vocab.LossExpired)
	// A run that may yet get another id from a span above it stays where that span will come.
	case !run.isRemnant && (run.Ended || run.Named()) && slices.ContainsFunc(run.views, run.needsFiling):
		run.fate = fateFile
	}
}

func (run *trackedRun) needsFiling(v *view) bool {
	if !v.isMain() {
		// Its frame may have changed.
		return run.judged
	}
	return (len(v.runs) > 1 || v.hasFilings) && run.ID != v.part.key.Trace.String()
}

// letGo drops a judged run's records, and leaves a remnant if it still needs one.
func (r *review) letGo(run *trackedRun, loss vocab.Loss) {
	until := r.keepUntil(run)
	if run.fate = fateDrop; until <= r.now {
		return
	}
	left := remnant.Of(run.Run, r.settings.Judge.Judge(run.Run, loss), loss)
	if !left.Whole && loss.Voids() {
		r.markTraces(run)
	}
	run.fate, run.remnant, run.isRemnant = fateRemnant, left.Records, true

	l, stillWaits := run.ledger, false
	l.keepFor, l.reported = until-l.judgedAt, tally.WithoutCalls(l.reported)
	for _, rest := range assemble.Runs(byTrace(left.Records)...) {
		// A later revision will count the remnant's calls, which have been counted.
		l.reported = append(l.reported, tally.OnlyCalls(rest, r.settings.Judge.Judge(rest, loss))...)
		l.sample = rest.LastEvidence().Fingerprint()
		stillWaits = stillWaits || rest.Waiting() && len(rest.Pause.Calls) == len(run.Pause.Calls)
	}
	if run.Waiting() && !stillWaits {
		r.markForgotten(run)
	}
}

// byTrace groups records by their trace, and keeps their order within each.
func byTrace(records []record.Record) (traces [][]record.Record) {
	at := map[vocab.TraceID]int{}
	for i := range records {
		id := records[i].Trace
		if _, known := at[id]; !known {
			at[id], traces = len(traces), append(traces, nil)
		}
		traces[at[id]] = append(traces[at[id]], records[i])
	}
	return traces
}
