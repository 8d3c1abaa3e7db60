package tracker

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
)

// readHistory gives each run what has been said about it, and finds those that need a verdict.
func (r *review) readHistory() {
	r.ledgers = map[string]*ledger{}
	for _, v := range r.views {
		for _, l := range decodeLedgers(v.part.ledgers) {
			if known := r.ledgers[l.runID]; known == nil || known.revision < l.revision {
				r.ledgers[l.runID], l.home = l, v
			}
		}
	}
	r.findSuccessors()
	supersededAt := r.supersededAt()
	for _, run := range r.runs {
		if !run.own {
			continue
		}
		run.evidence, run.ledger, run.isRemnant = fingerprint(run.Run), r.ledgers[run.ID], isRemnant(run.Run)
		// A superseded id that is a run again must outrank the verdict that superseded it.
		if revision := supersededAt[run.ID]; run.ledger == nil && (revision > 0 || run.isRemnant) {
			run.ledger = run.blankLedger(r.now)
			run.ledger.revision, r.ledgers[run.ID] = revision, run.ledger
		}
		run.pending = !run.isRemnant && (run.ledger == nil || run.ledger.evidence != run.evidence || len(run.replaced) > 0)
	}
}

// fingerprint changes with anything that could change the verdict, and not with
// a late HTTP or database span that leaves the run as it was.
func fingerprint(run *assemble.Run) record.Hash {
	sum := record.Hash(len(run.Calls)) << 1
	if run.Ended {
		sum++
	}
	for _, r := range run.Records {
		if isEvidence(r) {
			sum += r.Fingerprint()
		}
	}
	if run.Top != nil {
		sum += 3 * run.Top.Fingerprint()
	}
	return sum
}

func isRemnant(run *assemble.Run) bool {
	return !slices.ContainsFunc(run.Records, func(r *record.Record) bool { return !r.Remnant && (isEvidence(r) || r == run.Top) })
}

// findSuccessors gives each ledger whose id is no longer a run to the run that now has its spans.
func (r *review) findSuccessors() {
	var orphans []*ledger
	for id, l := range r.ledgers {
		if r.live[id] == nil {
			orphans = append(orphans, l)
		}
	}
	if len(orphans) == 0 {
		return
	}
	successors := map[record.Hash]*trackedRun{}
	for _, l := range orphans {
		successors[l.sample] = nil
	}
	for _, run := range r.runs {
		for _, rec := range run.Records {
			if _, wanted := successors[rec.Fingerprint()]; wanted {
				successors[rec.Fingerprint()] = run
			}
		}
	}
	slices.SortFunc(orphans, byRunID)
	for _, l := range orphans {
		run := successors[l.sample]
		if run == nil && l.runID == l.home.part.key.Trace.String() && len(l.home.runs) > 0 {
			// The spans were let go before the one with the run's id came.
			run = l.home.runs[0]
		}
		if run != nil {
			run.replaced = append(run.replaced, l)
		}
	}
}

func (r *review) supersededAt() (revisions map[string]int64) {
	for _, l := range r.ledgers {
		for _, id := range l.supersedes {
			if revisions == nil {
				revisions = map[string]int64{}
			}
			revisions[id] = max(revisions[id], l.revision)
		}
	}
	return revisions
}

func (run *trackedRun) history() []*ledger {
	if run.ledger == nil {
		return run.replaced
	}
	return append([]*ledger{run.ledger}, run.replaced...)
}
