package tracker

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Restorer replays a journal into an empty tracker. Replaying anything twice changes nothing.
type Restorer struct {
	tracker *Tracker
	parts   map[Life]*restoredPart
	// over has the lives that were forgotten. A request may be stored after upkeep has repacked its records.
	over    map[Life]bool
	damaged bool
	// latest has each trace's last life in entries of version 1.
	latest map[slot]Life
}

type restoredPart struct {
	State
	log codec.Log
	// suspect is set when a damaged journal may have held spans later than the verdict.
	suspect bool
	// lost is only set by version 1.
	lost *lostTrace
}

// Restore begins a replay.
func (t *Tracker) Restore() *Restorer {
	return &Restorer{tracker: t, parts: map[Life]*restoredPart{}, over: map[Life]bool{}, latest: map[slot]Life{}}
}

// part returns nil if the life is over.
func (r *Restorer) part(ref Ref) *restoredPart {
	r.tracker.lives.Store(max(r.tracker.lives.Load(), uint64(ref.Life)))
	if r.parts[ref.Life] == nil && !r.over[ref.Life] {
		ref.Tenant = tenant.ID(strings.Clone(string(ref.Tenant)))
		r.parts[ref.Life] = &restoredPart{State: State{Ref: ref}}
	}
	return r.parts[ref.Life]
}

// Record replays Keep.
func (r *Restorer) Record(ref Ref, rec *record.Record) {
	if p := r.part(ref); p != nil {
		p.add(rec)
	}
}

func (p *restoredPart) add(rec *record.Record) {
	if rec.Trace = p.Trace; !p.log.Has(rec) {
		p.log.Add(rec)
	}
}

// State replays one of Changes.States.
func (r *Restorer) State(s *State) {
	p := r.part(s.Ref)
	if p == nil {
		return
	}
	p.kind, p.ledgers, p.links, p.frame, p.suspect = s.kind, s.ledgers, s.links, s.frame.Clone(), false
	records := s.records.AppendTo(nil, s.Trace)
	for i := range records {
		p.add(&records[i])
	}
}

// Forgotten replays one of Changes.Forgotten.
func (r *Restorer) Forgotten(ref Ref) {
	r.part(ref)
	delete(r.parts, ref.Life)
	r.over[ref.Life] = true
}

// Time replays a reading of Tracker.Time.
func (r *Restorer) Time(reading time.Duration) {
	r.tracker.latest = max(r.tracker.latest, reading)
	r.tracker.forgotten.Age(reading)
}

// Gap notes that a part of the journal is missing here. It may have held later spans of any run so far.
func (r *Restorer) Gap() {
	r.damaged = true
	for _, p := range r.parts {
		p.suspect = true
	}
}

// Finish puts the parts in the tracker. They are open, as if their spans had just come, and a
// verdict that still stands is not repeated. It reports whether they differ from
// the journal's, which must then start afresh.
func (r *Restorer) Finish(now record.Time) (changed bool) {
	t := r.tracker
	t.restoredAt = t.latest
	for _, life := range slices.Backward(slices.Sorted(maps.Keys(r.parts))) {
		from := r.parts[life]
		s := t.shardOf(from.Trace)
		// A trace has two main parts if a crash cut their repacking short.
		p := s.mains[from.slot()]
		if p == nil || from.kind == filedPart {
			p = s.create(from.Ref, from.kind, t.restoredAt)
		} else {
			changed = true
		}
		r.refill(p, from)
		r.markLost(p, from, now)
		delete(r.parts, life)
	}
	return changed || len(r.latest) > 0
}

func (r *Restorer) refill(p *part, from *restoredPart) {
	t := r.tracker
	records := from.log.Snapshot().AppendTo(nil, from.Trace)
	for i := range records {
		if records[i].Arrived = t.restoredAt; r.damaged {
			records[i].Loss = vocab.LossJournal
		}
		if p.kind == mainPart {
			t.add(p, &records[i], t.restoredAt)
		}
	}
	if p.kind == filedPart {
		t.fill(p, records)
	}
	for _, l := range from.links {
		if !slices.Contains(p.links, l) {
			p.link(l)
		}
	}
	ledgers := decodeLedgers(from.ledgers)
	for _, l := range ledgers {
		if from.suspect && l.loss == vocab.LossNone {
			l.evidence = 0
		}
	}
	if p.frame.Len() == 0 {
		p.frame = from.frame
	}
	p.ledgers = encodeLedgers(&t.coder, append(ledgers, decodeLedgers(p.ledgers)...))
	p.resize()
	// Until a review finds that its verdict stands, eviction would take the part for open.
	p.urgent = p.urgent || len(p.ledgers) > 0 || p.kind == filedPart
	p.schedule(t.earliestClosure(p))
}
