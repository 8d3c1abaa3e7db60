package tracker

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// index finds parts by their links, and filed ones by their spans. It belongs to upkeep.
type index struct {
	newest map[indexKey]*entry
	filed  map[spanName]*part
}

type indexKey struct {
	slot
	kind linkKind
}

// entry is a part's place in the list of those with a link, so that it can leave in constant time.
type entry struct {
	older, newer *entry
	part         *part
}

// spanName is a span's id, masked by its trace and tenant.
type spanName uint64

func newIndex() index { return index{map[indexKey]*entry{}, map[spanName]*part{}} }

func keyOf(owner tenant.ID, l link) indexKey { return indexKey{Key{owner, l.id}.slot(), l.kind} }

func (s slot) span(id vocab.SpanID) spanName {
	return spanName((s[0]*spread+s[1])*spread + binary.BigEndian.Uint64(id[:]))
}

// update needs the part's shard locked.
func (x *index) update(p *part) {
	for _, l := range p.links[len(p.entries):] {
		key := keyOf(p.key.Tenant, l)
		e := &entry{older: x.newest[key], part: p}
		if e.older != nil {
			e.older.newer = e
		}
		x.newest[key], p.entries = e, append(p.entries, e)
	}
}

func (x *index) addSpan(p *part, id vocab.SpanID) {
	name := p.key.slot().span(id)
	x.filed[name], p.spans = p, append(p.spans, name)
}

// drop needs the part's shard locked.
func (x *index) drop(p *part) {
	for i, e := range p.entries {
		if e.older != nil {
			e.older.newer = e.newer
		}
		switch key := keyOf(p.key.Tenant, p.links[i]); {
		case e.newer != nil:
			e.newer.older = e.older
		case e.older != nil:
			x.newest[key] = e.older
		default:
			delete(x.newest, key)
		}
	}
	for _, name := range p.spans {
		if x.filed[name] == p {
			delete(x.filed, name)
		}
	}
	p.entries, p.spans = nil, nil
}

// with yields at most limit parts that have a link, newest first.
func (x *index) with(owner tenant.ID, l link, limit int) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for e := x.newest[keyOf(owner, l)]; e != nil && limit > 0 && yield(e.part); e = e.older {
			limit--
		}
	}
}

// around yields up to reach parts on either side of an entry.
func (e *entry) around(reach int) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for near, left := e.older, reach; near != nil && left > 0; near, left = near.older, left-1 {
			if !yield(near.part) {
				return
			}
		}
		for near, left := e.newer, reach; near != nil && left > 0 && yield(near.part); near = near.newer {
			left--
		}
	}
}

// indexLinks brings the index up to date. Doing so here keeps it off the path of a span.
func (t *Tracker) indexLinks() {
	var relinked []candidate
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		for _, p := range s.relinked {
			p.relinked, relinked = false, append(relinked, p.candidate())
		}
		clear(s.relinked)
		s.relinked = s.relinked[:0]
		s.mu.Unlock()
	}
	// A conversation's parts are compared with those that came next to them.
	slices.SortFunc(relinked, oldestFirst)
	for _, c := range relinked {
		if c.phase != phaseGone {
			c.part.shard.mu.Lock()
			t.index.update(c.part)
			c.part.shard.mu.Unlock()
		}
	}
}
