package tracker

import (
	"iter"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Ref names one life of a trace.
type Ref struct {
	Key
	Life Life
}

// Code writes or reads the reference.
func (r *Ref) Code(c *codec.Coder) {
	codec.Text(c, &r.Tenant)
	c.Fixed(r.Trace[:])
	codec.Number(c, &r.Life)
}

// State is all that a trace holds besides its records.
type State struct {
	Ref
	lost, overLimit, suspect bool
	ledgers                  []byte
	// links are stored only when the records that gave them are gone.
	links   []link
	awaited []record.Hash
}

// Code writes or reads the state.
func (s *State) Code(c *codec.Coder) {
	s.Ref.Code(c)
	c.Flags(&s.lost, &s.overLimit, &s.suspect)
	c.Blob(&s.ledgers)
	for i := range codec.List(c, &s.links) {
		codec.Number(c, &s.links[i].kind)
		c.Fixed(s.links[i].id[:])
	}
	for i := range codec.List(c, &s.awaited) {
		codec.Word(c, &s.awaited[i])
	}
}

// state needs the trace's shard locked.
func (tr *trace) state() State {
	s := State{
		Ref: Ref{tr.key, tr.life}, lost: tr.lost, overLimit: tr.overLimit, suspect: tr.suspect,
		ledgers: tr.ledgers, awaited: tr.awaited,
	}
	if tr.lost {
		s.links = tr.links
	}
	return s
}

// Snapshot yields every trace's state and records, for a journal to start afresh from.
func (t *Tracker) Snapshot() iter.Seq2[State, codec.Snapshot] {
	return func(yield func(State, codec.Snapshot) bool) {
		var traces []*trace
		t.all(func(tr *trace) { traces = append(traces, tr) })
		for _, tr := range traces {
			tr.shard.mu.Lock()
			state, records := tr.state(), tr.log.Snapshot()
			tr.shard.mu.Unlock()
			if !yield(state, records) {
				return
			}
		}
	}
}

// The Restore methods replay a journal, before any span is kept. Restored traces
// are open, with their timers at zero; a verdict that still stands is not repeated.

// RestoreRecord replays Keep.
func (t *Tracker) RestoreRecord(ref Ref, r *record.Record) {
	if tr := t.restore(ref); tr != nil {
		r.Trace = ref.Trace
		t.add(tr, r, 0)
	}
}

// RestoreState replays one of Changes.States.
func (t *Tracker) RestoreState(s *State) {
	tr := t.restore(s.Ref)
	if tr == nil {
		return
	}
	tr.lost, tr.overLimit = tr.lost || s.lost, tr.overLimit || s.overLimit
	tr.suspect, tr.ledgers, tr.awaited = s.suspect, s.ledgers, s.awaited
	for _, l := range s.links {
		l.tenant = tr.key.Tenant
		tr.link(l)
	}
	if tr.lost && tr.log.Len() == 0 {
		tr.setPhase(phaseTombstone)
	}
	tr.resize()
	tr.schedule(0)
}

// RestoreForgotten replays one of Changes.Forgotten.
func (t *Tracker) RestoreForgotten(ref Ref) {
	if tr := t.restore(ref); tr != nil {
		t.forget(tr)
		// Or the list of relinked traces would hold on to all that the journal ever had.
		tr.log = codec.Log{}
	}
}

// RestoreGap notes that a part of the journal is missing here. It may have held
// later spans of any trace so far.
func (t *Tracker) RestoreGap() {
	t.all(func(tr *trace) { tr.suspect = true })
}

// FinishDamagedRestore marks every trace as lost, once a journal with a gap has been replayed.
func (t *Tracker) FinishDamagedRestore() {
	t.all(func(tr *trace) { tr.lost = true })
}

// restore finds or makes the trace in its life, or returns nil if that life is over.
func (t *Tracker) restore(ref Ref) *trace {
	s := t.shardOf(ref.Trace)
	tr := s.traces[ref.slot()]
	switch {
	case tr != nil && tr.life > ref.Life:
		return nil
	case tr != nil && tr.life == ref.Life:
		return tr
	case tr != nil:
		t.RestoreForgotten(Ref{tr.key, tr.life})
	}
	t.lives.Store(max(t.lives.Load(), uint64(ref.Life)))
	ref.Tenant = tenant.ID(strings.Clone(string(ref.Tenant)))
	t.Admit(ref.Tenant)
	return s.create(ref.Key, ref.Life, 0)
}
