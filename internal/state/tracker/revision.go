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

// judge gives a run its next verdict. The loss is what closing it now costs.
func (r *review) judge(run *trackedRun, by vocab.ClosedBy, closing vocab.Loss) {
	loss := r.loss(run, closing)
	judgement := r.settings.Judge.Judge(run.Run, loss)
	next, verdict := r.nextLedger(run), &judgement.Report
	if loss.Voids() {
		next.loss = loss
	}
	var delta []report.Tally
	delta, next.reported = tally.Revise(next.reported, run.Run, judgement)

	// The id is the same whenever the same verdict is given again, as after a crash.
	id := r.spanID(r.owner, uint64(next.evidence)+spread*uint64(next.revision), run.ID, string(verdict.Reason))
	if len(run.history()) == 0 {
		next.first = id
	}
	verdict.ClosedBy, verdict.Revision, verdict.FirstVerdict = by, next.revision, next.first
	verdict.Supersedes, verdict.Tenant = next.supersedes, string(r.owner)
	r.changes.Verdicts = append(r.changes.Verdicts, wire.Verdict{
		Report: *verdict, Tallies: delta, ID: id, Parent: placeUnder(run.Anchor(), r.verdictTime(run)),
	})

	for _, replaced := range run.replaced {
		delete(r.ledgers, replaced.runID)
	}
	r.ledgers[run.ID] = next
	run.ledger, run.replaced, run.pending, run.judged = next, nil, false, true
}

func placeUnder(span *record.Record, at record.Time) wire.Parent {
	return wire.Parent{
		ID: span.ID, Start: pcommon.Timestamp(at), Flags: span.Flags,
		TraceState: span.TraceState, Resource: span.Resource, Copied: span.Copied,
	}
}

// nextLedger carries over what was said under the run's id and those it replaces.
func (r *review) nextLedger(run *trackedRun) *ledger {
	next := run.blankLedger(r.now)
	next.evidence = run.evidence
	for i, earlier := range run.history() {
		if i == 0 {
			next.first = earlier.first
		}
		next.revision = max(next.revision, earlier.revision)
		next.reported = append(next.reported, earlier.reported...)
		next.supersedes = append(append(next.supersedes, earlier.supersedes...), earlier.runID)
	}
	next.revision++

	var gone []string
	for _, id := range slices.Backward(append(next.supersedes, run.JoinedIDs()...)) {
		if len(gone) < maxSupersedes && r.live[id] == nil && !slices.Contains(gone, id) {
			gone = append(gone, id)
		}
	}
	slices.Reverse(gone)
	next.supersedes = gone
	return next
}

// spanID differs under other rules, so that a backfill with them is not taken for a resend.
func (t *Tracker) spanID(owner tenant.ID, seed uint64, names ...string) (id vocab.SpanID) {
	name := string(owner) + "\x00" + strings.Join(names, "\x00")
	binary.BigEndian.PutUint64(id[:], max(1, xxh3.HashStringSeed(name, seed^uint64(t.settings.Rules))))
	return id
}

func (r *review) verdictTime(run *trackedRun) record.Time {
	if r.settings.DateAtEnd != nil && r.settings.DateAtEnd(time.Duration(run.End-run.Start)) {
		return run.End
	}
	return run.Anchor().Start
}
