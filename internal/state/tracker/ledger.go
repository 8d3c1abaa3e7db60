package tracker

import (
	"slices"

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
	// witness is one of those records. If the id goes, its run is the successor.
	witness    record.Hash
	lost       bool
	supersedes []string
	reported   []report.Tally

	// home is the trace that keeps the ledger. It is not stored.
	home vocab.TraceID
}

func (l *ledger) code(c *codec.Coder) {
	codec.Text(c, &l.runID)
	codec.Number(c, &l.revision)
	codec.Word(c, &l.evidence)
	codec.Word(c, &l.witness)
	c.Flags(&l.lost)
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

func (tr *trace) readLedgers() []*ledger {
	var ledgers []*ledger
	for c := codec.NewReader(string(tr.ledgers)); c.More(); {
		l := &ledger{home: tr.key.Trace}
		if l.code(c); c.Err() == nil {
			ledgers = append(ledgers, l)
		}
	}
	return ledgers
}
