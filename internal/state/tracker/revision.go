package tracker

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/judge/tally"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

const maxSupersedes = 64

// pronounce gives a run its next verdict.
func (h *hearing) pronounce(run *heardRun, by vocab.ClosedBy) {
	loss := h.loss(run, by)
	judgement := h.settings.Judge.Judge(run.Run, loss)
	next := h.nextLedger(run)
	next.lost = loss.Voids()

	var delta []report.Tally
	delta, next.reported = tally.Revise(next.reported, run.Run, judgement)

	owner, anchor, r := run.views[0].trace.key.Tenant, run.Anchor(), &judgement.Report
	r.ClosedBy, r.Revision, r.Supersedes, r.Tenant = by, next.revision, next.supersedes, string(owner)
	h.changes.Verdicts = append(h.changes.Verdicts, wire.Verdict{
		Report: *r, Tallies: delta, ID: verdictID(owner, next),
		Parent: wire.Parent{
			ID: anchor.ID, Start: pcommon.Timestamp(h.verdictTime(run)), Flags: anchor.Flags,
			TraceState: anchor.TraceState, Resource: anchor.Resource, Copied: anchor.Copied,
		},
	})

	for _, replaced := range run.replaced {
		delete(h.ledgers, replaced.runID)
	}
	h.ledgers[run.ID], h.revised = next, true
	run.ledger, run.replaced, run.pending = next, nil, false
	for _, v := range run.views {
		v.trace.judgedAt = h.now
	}
}

// nextLedger carries over what was said under the run's id and those it replaces.
func (h *hearing) nextLedger(run *heardRun) *ledger {
	next := run.blankLedger()
	next.evidence = run.evidence
	for _, earlier := range run.history() {
		next.revision = max(next.revision, earlier.revision)
		next.reported = append(next.reported, earlier.reported...)
		next.supersedes = append(append(next.supersedes, earlier.supersedes...), earlier.runID)
	}
	next.revision++

	var gone []string
	for _, id := range append(next.supersedes, run.JoinedIDs()...) {
		if !slices.Contains(gone, id) && !slices.ContainsFunc(h.runs, func(live *heardRun) bool { return live.ID == id }) {
			gone = append(gone, id)
		}
	}
	next.supersedes = gone[max(0, len(gone)-maxSupersedes):]
	return next
}

func (run *heardRun) blankLedger() *ledger {
	return &ledger{runID: run.ID, witness: run.LastEvidence().Fingerprint(), home: run.Anchor().Trace}
}

func (run *heardRun) history() []*ledger {
	if run.ledger == nil {
		return run.replaced
	}
	return append([]*ledger{run.ledger}, run.replaced...)
}

// verdictID is the same whenever the same verdict is given again, as after a crash.
func verdictID(owner tenant.ID, l *ledger) vocab.SpanID {
	const spread = 0x9e3779b97f4a7c15
	name := strings.Join([]string{string(owner), l.runID}, "\x00")
	var id vocab.SpanID
	binary.BigEndian.PutUint64(id[:], max(1, xxh3.HashStringSeed(name, uint64(l.evidence)+spread*uint64(l.revision))))
	return id
}

func (h *hearing) verdictTime(run *heardRun) record.Time {
	if h.settings.DateAtEnd != nil && h.settings.DateAtEnd(time.Duration(run.End-run.Start)) {
		return run.End
	}
	return run.Anchor().Start
}
