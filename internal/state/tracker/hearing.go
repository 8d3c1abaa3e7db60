package tracker

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// hearing is one look at a group of linked traces and the runs in them.
type hearing struct {
	*Tracker
	now     time.Duration
	changes *Changes

	views   []*view
	byTrace map[vocab.TraceID]*view
	runs    []*heardRun
	ledgers map[string]*ledger
	revised bool
}

// heardRun is a run with its history.
type heardRun struct {
	*assemble.Run
	views    []*view
	evidence record.Hash
	// ledger is nil before the run's first verdict.
	ledger *ledger
	// replaced are the ledgers of the ids that this run has taken the place of.
	replaced []*ledger
	// pending is set while the run has evidence that no verdict covers.
	pending bool
}

// Records past this many are not worth holding on to between hearings.
const maxScratch = 96

func (t *Tracker) hear(views []*view, now time.Duration, changes *Changes) *hearing {
	h := &hearing{
		Tracker: t, now: now, changes: changes, views: views,
		byTrace: make(map[vocab.TraceID]*view, len(views)), ledgers: map[string]*ledger{},
	}
	total := 0
	for _, v := range views {
		total += v.records.Len()
	}
	records := t.scratch[:0]
	if total > maxScratch {
		records = make([]record.Record, 0, total)
	} else if records == nil {
		t.scratch = make([]record.Record, 0, maxScratch)
		records = t.scratch
	}

	traces := make([][]record.Record, len(views))
	for i, v := range views {
		h.byTrace[v.trace.key.Trace] = v
		from := len(records)
		records = v.records.AppendTo(records, v.trace.key.Trace)
		traces[i] = records[from:]
		for _, l := range v.trace.readLedgers() {
			if known := h.ledgers[l.runID]; known == nil || known.revision < l.revision {
				h.ledgers[l.runID] = l
			}
		}
	}
	for _, run := range assemble.Runs(traces...) {
		heard := &heardRun{Run: run, evidence: fingerprint(run), ledger: h.ledgers[run.ID]}
		for _, id := range run.Traces {
			heard.views = append(heard.views, h.byTrace[id])
		}
		h.runs = append(h.runs, heard)
	}
	h.findSuccessors()
	h.reinstate()
	for _, run := range h.runs {
		run.pending = !run.isSettled()
	}
	return h
}

// fingerprint changes with anything that could change the verdict, and not with
// a late HTTP or database span that leaves the run as it was.
func fingerprint(run *assemble.Run) record.Hash {
	sum := record.Hash(len(run.Calls)) << 1
	if run.Ended {
		sum++
	}
	for _, r := range run.Records {
		if r.Kind != record.KindPlain {
			sum += r.Fingerprint()
		}
	}
	if run.Top != nil {
		sum += 3 * run.Top.Fingerprint()
	}
	return sum
}

func (run *heardRun) isSettled() bool {
	if run.ledger == nil || run.ledger.evidence != run.evidence || len(run.replaced) > 0 {
		return false
	}
	return run.ledger.lost || !slices.ContainsFunc(run.views, func(v *view) bool { return v.overLimit || v.trace.suspect })
}

// findSuccessors gives each ledger whose id is no longer a run to the run that now has its spans.
func (h *hearing) findSuccessors() {
	if len(h.ledgers) == 0 {
		return
	}
	orphans := maps.Clone(h.ledgers)
	for _, run := range h.runs {
		delete(orphans, run.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(orphans)) {
		l := orphans[id]
		at := slices.IndexFunc(h.runs, func(run *heardRun) bool {
			return slices.ContainsFunc(run.Records, func(r *record.Record) bool { return r.Fingerprint() == l.witness })
		})
		if at < 0 && l.runID == l.home.String() {
			// The spans were evicted before the one with the run's id came.
			at = slices.IndexFunc(h.runs, func(run *heardRun) bool { return slices.Contains(run.Traces, l.home) })
		}
		if at >= 0 {
			h.runs[at].replaced = append(h.runs[at].replaced, l)
		}
	}
}

// reinstate opens a ledger for each superseded id that is a run again, so that its
// verdict outranks the one that superseded it. The successor's next ledger will not list it.
func (h *hearing) reinstate() {
	supersededAt := map[string]int64{}
	for _, l := range h.ledgers {
		for _, id := range l.supersedes {
			supersededAt[id] = max(supersededAt[id], l.revision)
		}
	}
	for _, run := range h.runs {
		if revision := supersededAt[run.ID]; revision > 0 && run.ledger == nil {
			run.ledger = run.blankLedger()
			run.ledger.revision = revision
			h.ledgers[run.ID], h.revised = run.ledger, true
		}
	}
}

// storeLedgers writes the ledgers back to their traces.
func (h *hearing) storeLedgers() {
	if !h.revised {
		return
	}
	h.revised = false
	byHome := map[vocab.TraceID][]*ledger{}
	for _, l := range h.ledgers {
		byHome[l.home] = append(byHome[l.home], l)
	}
	for _, v := range h.views {
		ledgers := byHome[v.trace.key.Trace]
		slices.SortFunc(ledgers, func(a, b *ledger) int { return cmp.Compare(a.runID, b.runID) })
		if encoded := encodeLedgers(&h.coder, ledgers); !bytes.Equal(encoded, v.trace.ledgers) {
			v.locked(func(tr *trace, _ bool) {
				tr.ledgers = encoded
				tr.resize()
				h.changes.States = append(h.changes.States, tr.state())
			})
		}
	}
}
