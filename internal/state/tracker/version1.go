package tracker

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/forgotten"
)

// Version 1 of the journal had one part a trace, whose new life ended the last. An
// evicted trace kept its ledgers and links, and the names of the tools that it waited for.

type lostTrace struct{ awaited []record.Hash }

// BeginV1 must come before any operation of version 1 on a part.
func (r *Restorer) BeginV1(ref Ref) {
	switch latest, known := r.latest[ref.slot()]; {
	case known && ref.Life < latest:
		r.Forgotten(ref)
		return
	case known && ref.Life > latest:
		r.Forgotten(Ref{ref.Key, latest})
	}
	r.latest[ref.slot()] = ref.Life
}

// StateV1 reads and replays the state of a trace, and returns its name.
func (r *Restorer) StateV1(c *codec.Coder) Ref {
	var (
		s                        State
		lost, overLimit, suspect bool
		awaited                  []record.Hash
	)
	s.Ref.Code(c)
	c.Flags(&lost, &overLimit, &suspect)
	c.Blob(&s.ledgers)
	codeLinks(c, &s.links)
	for i := range codec.List(c, &awaited) {
		codec.Word(c, &awaited[i])
	}
	if c.Err() != nil {
		return s.Ref
	}
	r.BeginV1(s.Ref)
	r.State(&s)
	if p := r.parts[s.Life]; p != nil {
		if p.suspect = suspect; lost || overLimit {
			p.lost = &lostTrace{awaited}
		}
	}
	return s.Ref
}

// markLost puts a trace that had lost records among the forgotten.
func (r *Restorer) markLost(p *part, from *restoredPart, now record.Time) {
	if from.lost == nil {
		return
	}
	mark := func(l link) { r.tracker.forgotten.Add(forgotten.Mark{Name: markName(p.key.Tenant, l), Until: now}) }
	mark(traceLink(p.key.Trace))
	for _, l := range p.links {
		if l.kind == linkRun {
			mark(l)
		}
		if l.kind == linkPause && len(from.lost.awaited) > 0 {
			for _, tool := range append(slices.Clone(from.lost.awaited), anyTool) {
				mark(l.awaiting(tool))
			}
		}
	}
}
