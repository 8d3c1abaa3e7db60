package tracker

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// link is something that traces have in common, and that may make them one run.
type link struct {
	tenant tenant.ID
	id     [16]byte
	kind   linkKind
}

// linkKind is stored in the journal by its number.
type linkKind uint8

const (
	linkRun linkKind = iota
	linkConversation
	// linkPause is a conversation in which this trace may be waiting.
	linkPause
)

// runLink keeps an id that spells a trace id as it is, as that is the default id of a run.
func runLink(owner tenant.ID, runID string) link {
	var id vocab.TraceID
	if len(runID) != 2*len(id) || id.UnmarshalText([]byte(runID)) != nil {
		id = xxh3.HashString128(runID).Bytes()
	}
	return link{owner, id, linkRun}
}

func conversationLink(owner tenant.ID, conversation string) link {
	return link{owner, xxh3.HashString128(conversation).Bytes(), linkConversation}
}

func (l link) as(kind linkKind) link {
	l.kind = kind
	return l
}

func (tr *trace) ownLink() link { return link{tr.key.Tenant, tr.key.Trace, linkRun} }

func (tr *trace) link(l link) {
	for _, known := range slices.Backward(tr.links) {
		if known.id == l.id && known.kind == l.kind {
			return
		}
	}
	tr.links = append(tr.links, l)
	if l.kind == linkRun {
		tr.runIDs++
	}
	if !tr.relinked {
		tr.relinked, tr.shard.relinked = true, append(tr.shard.relinked, tr)
	}
	if tr.mayPause {
		tr.linkPause(l)
	}
}

func (tr *trace) linkPause(l link) {
	if l.kind == linkConversation {
		tr.link(l.as(linkPause))
	}
}

// indexLinks brings the index up to date. Doing so here keeps it off the path of a span.
func (t *Tracker) indexLinks() {
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		for _, tr := range s.relinked {
			if tr.phase != phaseGone {
				t.index(tr)
			}
		}
		clear(s.relinked)
		s.relinked = s.relinked[:0]
		s.mu.Unlock()
	}
}

// index needs the trace's shard locked.
func (t *Tracker) index(tr *trace) {
	for _, l := range tr.links[tr.indexed:] {
		t.links[l] = append(t.links[l], tr)
	}
	tr.indexed, tr.relinked = len(tr.links), false
}

// forget drops a trace. It needs the trace's shard locked.
func (t *Tracker) forget(tr *trace) {
	for _, l := range tr.links[:tr.indexed] {
		members := t.links[l]
		if i := slices.Index(members, tr); len(members) > 1 {
			t.links[l] = slices.Delete(members, i, i+1)
		} else {
			delete(t.links, l)
		}
	}
	tr.remove()
}

// gather views a trace and all that may share a run with it: those with one of
// its run ids, and those of its conversation if any of them may be waiting.
func (t *Tracker) gather(first *trace) []*view {
	views := []*view{t.view(first)}
	var seen map[*trace]bool
	add := func(members ...*trace) {
		for _, member := range members {
			if member == nil || member == first || seen[member] {
				continue
			}
			if seen == nil {
				seen = map[*trace]bool{}
			}
			seen[member], views = true, append(views, t.view(member))
		}
	}
	followed := map[link]bool{}
	for i := 0; i < len(views); i++ {
		add(t.links[views[i].trace.ownLink()]...)
		for _, l := range views[i].links {
			switch {
			case followed[l]:
				continue
			case l.kind == linkRun:
				add(t.links[l]...)
				add(t.find(Key{l.tenant, l.id}))
			case l.kind == linkConversation && len(t.links[l.as(linkPause)]) > 0:
				add(t.links[l]...)
			}
			followed[l] = true
		}
	}
	return views
}
