package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// ledger is what has been said about a run, so that a later verdict can revise it.
type ledger struct {
	runID    string
	revision int64
	// evidence is the fingerprint of the records that the verdict was given on.
	evidence record.Hash
	// sample is one of those records. If the id goes, its run is the successor.
	sample record.Hash
	// first is the span of the run's first verdict.
	first vocab.SpanID
	// loss is that of the last verdict, if it holds for all later ones.
	loss     vocab.Loss
	judgedAt time.Duration
	// keepFor is how long after judgedAt a remnant is kept. It is zero for a run that has its records.
	keepFor    time.Duration
	supersedes []string
	reported   []report.Tally

	// home is the part that keeps the ledger. It is not stored.
	home *view
}

func (run *trackedRun) blankLedger(now time.Duration) *ledger {
	return &ledger{runID: run.ID, sample: run.LastEvidence().Fingerprint(), judgedAt: now, home: run.views[0]}
}

func byRunID(a, b *ledger) int { return cmp.Compare(a.runID, b.runID) }

func (l *ledger) code(c *codec.Coder) {
	codec.Text(c, &l.runID)
	codec.Number(c, &l.revision)
	codec.Word(c, &l.evidence)
	codec.Word(c, &l.sample)
	// Version 1 had one bit for any loss, and nothing of what follows it.
	lost, hasMore := false, true
	if c.Flags(&lost, &hasMore); lost {
		l.loss = vocab.LossMemory
	}
	if hasMore {
		c.Fixed(l.first[:])
		codec.Enum(c, &l.loss)
		codec.Number(c, &l.judgedAt)
		codec.Number(c, &l.keepFor)
	}
	for i := range codec.List(c, &l.supersedes) {
		codec.Text(c, &l.supersedes[i])
	}
	var origin report.Origin
	for i := range codec.List(c, &l.reported) {
		t := &l.reported[i]
		codeTally(c, t, origin)
		origin = t.Origin
	}
}

func codeTally(c *codec.Coder, t *report.Tally, previous report.Origin) {
	s, sameOrigin := &t.Series, t.Origin == previous
	hasKind := s.Category != "" || s.Reply != ""
	c.Flags(&sameOrigin, &s.Silent, &s.Certain, &hasKind)
	codec.Number(c, &t.Count)
	codec.Text(c, &s.Name)
	codec.Enum(c, &s.Metric)
	codec.Enum(c, &s.Verdict)
	codec.Enum(c, &s.Reason)
	codec.Enum(c, &s.Outcome)
	codec.Enum(c, &s.Cause)
	codec.Enum(c, &s.Resolution)
	codec.Enum(c, &s.TokenType)
	codec.Enum(c, &s.State)
	if hasKind {
		codec.Enum(c, &s.Category)
		codec.Enum(c, &s.Reply)
	}
	if sameOrigin {
		t.Origin = previous
		return
	}
	codec.Text(c, &t.Origin.Service)
	codec.Text(c, &t.Origin.Agent)
	codec.Text(c, &t.Origin.Copied)
}

func encodeLedgers(c *codec.Coder, ledgers []*ledger) []byte {
	if len(ledgers) == 0 {
		return nil
	}
	c.Reset()
	for _, l := range ledgers {
		l.code(c)
	}
	return slices.Clone(c.Bytes())
}

func decodeLedgers(encoded []byte) []*ledger {
	var ledgers []*ledger
	for c := codec.NewReader(string(encoded)); c.More(); {
		l := &ledger{}
		if l.code(c); c.Err() == nil {
			ledgers = append(ledgers, l)
		}
	}
	return ledgers
}

// leftTrouble reports whether the verdict found something that a later part of the run must not clear.
func (l *ledger) leftTrouble() bool {
	return slices.ContainsFunc(l.reported, func(t report.Tally) bool {
		s := &t.Series
		return s.Metric == vocab.MetricRuns && (s.Verdict == vocab.VerdictFailed || s.Reason == vocab.ReasonEvidenceLost) ||
			s.Resolution == vocab.ResolutionUnresolved || s.Resolution == vocab.ResolutionUnverified
	})
}
