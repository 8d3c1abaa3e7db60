package tracker

import (
	"iter"
	"time"

	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/forgotten"
)

// Ref names one life of a part.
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

// State is a part as the journal holds it.
type State struct {
	Ref
	kind    partKind
	ledgers []byte
	links   []link
	frame   codec.Snapshot
	// records add to those that the journal has for this life.
	records codec.Snapshot
}

// Code writes or reads the state.
func (s *State) Code(c *codec.Coder) {
	s.Ref.Code(c)
	if codec.Number(c, &s.kind); s.kind > filedPart {
		c.Fail()
	}
	c.Blob(&s.ledgers)
	codeLinks(c, &s.links)
	s.frame.Code(c)
	s.records.Code(c)
}

func codeLinks(c *codec.Coder, links *[]link) {
	for i := range codec.List(c, links) {
		codec.Number(c, &(*links)[i].kind)
		c.Fixed((*links)[i].id[:])
	}
}

// state needs the part's shard locked.
func (p *part) state(withRecords bool) State {
	s := State{Ref: p.ref(), kind: p.kind, ledgers: p.ledgers, links: p.links, frame: p.frame}
	if withRecords {
		s.records = p.log.Snapshot()
	}
	return s
}

// Snapshot yields every part with its records, for a journal to start afresh from.
func (t *Tracker) Snapshot() iter.Seq[State] {
	return func(yield func(State) bool) {
		var parts []*part
		t.all(func(p *part) { parts = append(parts, p) })
		for _, p := range parts {
			p.shard.mu.Lock()
			state := p.state(true)
			p.shard.mu.Unlock()
			if !yield(state) {
				return
			}
		}
	}
}

// Time is the clock's last reading, for a journal to store.
func (t *Tracker) Time() time.Duration { return t.latest }

// Forgotten is the set that the journal stores beside the parts.
func (t *Tracker) Forgotten() *forgotten.Set { return t.forgotten }
