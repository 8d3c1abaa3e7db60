package assemble

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	// logSlack allows for a log record that is written just after its span has ended, on a coarser clock.
	logSlack = record.Time(250 * time.Millisecond)
	// neighbours bounds a search by time: it is more calls than an agent makes at once.
	neighbours = 32
)

// hosts finds the span that a note tells of. Each list is in order of the spans' ends.
type hosts struct {
	byCallID index[callKey]
	// unclaimed has the tool spans below a span that no note has joined yet.
	unclaimed index[siblingKey]
	replies   index[promptKey]
}

type callKey struct {
	trace vocab.TraceID
	id    record.Hash
}

type siblingKey struct {
	trace  vocab.TraceID
	parent vocab.SpanID
	tool   string
}

type promptKey struct {
	service, conversation string
	turn                  record.Hash
}

func (n *node) callKey() callKey     { return callKey{n.Trace, n.Tool.Action.CallID} }
func (n *node) promptKey() promptKey { return promptKey{n.Service, n.Conversation, n.Turn.ID} }

// siblingKey has the span's own name for its tool, which a note may have changed.
func (n *node) siblingKey() siblingKey {
	return siblingKey{n.Trace, n.Parent, n.own.Tool.Action.Called}
}

func (n *node) isToolSpan() bool {
	return n.Kind == record.KindTool || n.Kind == record.KindIgnoredTool
}

func (n *node) isReplyInSession() bool { return n.Kind == record.KindLLM && n.Conversation != "" }

// joinNotes adds what notes say to the spans that they tell of. A note of a tool
// call that has no span becomes that call.
func joinNotes(trees []*tree) {
	if !slices.ContainsFunc(trees, func(t *tree) bool { return t.hasNotes }) {
		return
	}
	nodes := trees[0].byEnd
	if len(trees) > 1 {
		nodes = nil
		for _, t := range trees {
			nodes = append(nodes, t.byEnd...)
		}
		slices.SortFunc(nodes, compareNodes)
	}
	h := newHosts(nodes)

	var toolNotes []*node
	for _, n := range nodes {
		switch {
		case n.Kind == record.KindToolNote:
			toolNotes = append(toolNotes, n)
		case n.Kind == record.KindLLMNote && n.Turn.Part != record.PartOpening:
			if n.host = h.reply(n); n.host != nil {
				n.host.takeReplyNote(n.Record)
			}
			if len(n.Answers) > 0 {
				n.rewrite().Answers = nil
			}
		}
	}
	// Calls that are logged together, when the last of them is done, began together too.
	slices.SortStableFunc(toolNotes, func(a, b *node) int { return cmp.Compare(a.End-a.Start, b.End-b.Start) })
	for _, sure := range []bool{true, false} {
		toolNotes = slices.DeleteFunc(toolNotes, func(n *node) bool {
			if n.host = h.tool(n, sure); n.host != nil {
				n.host.takeToolNote(n.Record)
			}
			return n.host != nil
		})
	}
	for _, n := range toolNotes {
		n.standAlone(h.asker(n))
	}
}

func newHosts(nodes []*node) *hosts {
	return &hosts{
		byCallID:  index[callKey]{nodes: nodes, admits: (*node).isToolSpan, key: (*node).callKey},
		unclaimed: index[siblingKey]{nodes: nodes, admits: (*node).isToolSpan, key: (*node).siblingKey},
		replies:   index[promptKey]{nodes: nodes, admits: (*node).isReplyInSession, key: (*node).promptKey},
	}
}

// index groups spans by a key when it is first asked, since a producer's notes need only one or two of the three.
type index[K comparable] struct {
	nodes  []*node
	admits func(*node) bool
	key    func(*node) K
	groups map[K][]*node
}

// like returns the spans that have a note's key.
func (x *index[K]) like(note *node) []*node {
	if x.groups == nil {
		x.groups = map[K][]*node{}
		for _, n := range x.nodes {
			if x.admits(n) {
				key := x.key(n)
				x.groups[key] = append(x.groups[key], n)
			}
		}
	}
	return x.groups[x.key(note)]
}

// tool goes by the call id. With none it goes by the name among the spans below
// the note's, and when it has to be sure, by the arguments too.
func (h *hosts) tool(note *node, sure bool) *node {
	action := &note.Tool.Action
	if action.CallID != 0 {
		// Some providers give each call the same id.
		return nearest(h.byCallID.like(note), note.End, func(span *node) bool {
			return span.Start <= note.End+logSlack && (span.End+logSlack >= note.Start || !sure && !span.noted)
		})
	}
	spans := h.unclaimed.like(note)
	for i, span := range spans[:min(len(spans), neighbours)] {
		if !sure || action.Identity != 0 && action.Identity == span.Tool.Action.Identity {
			copy(spans[1:], spans[:i])
			h.unclaimed.groups[note.siblingKey()] = spans[1:]
			return span
		}
	}
	return nil
}

// reply is the model call that the note is in, or else the one of its prompt that was under way.
func (h *hosts) reply(note *node) *node {
	if note.owner != nil && note.owner.Kind == record.KindLLM {
		return note.owner
	}
	return nearest(h.replies.like(note), note.End, func(span *node) bool {
		return span.Start <= note.End && note.End <= span.End+logSlack
	})
}

// asker is the model call that a tool note outside any trace follows.
func (h *hosts) asker(note *node) *node {
	if !note.Parent.IsZero() {
		return nil
	}
	return nearest(h.replies.like(note), note.End, func(span *node) bool { return span.Start <= note.End })
}

// nearest returns the span that fits and ends closest to a time.
func nearest(spans []*node, at record.Time, fits func(*node) bool) (best *node) {
	distance := func(n *node) record.Time { return max(n.End, at) - min(n.End, at) }
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End >= at })
	for _, span := range spans[max(0, i-neighbours):min(len(spans), i+neighbours)] {
		if fits(span) && (best == nil || distance(span) < distance(best)) {
			best = span
		}
	}
	return best
}

// standAlone makes a note the call that it tells of. Its evidence points to the span that it was logged in.
func (n *node) standAlone(asker *node) {
	call := n.rewrite()
	call.Kind = record.KindTool
	// A log's place in the tree is only near the call's: it wraps nothing, and nothing wraps it.
	n.owner = nil
	switch {
	case asker != nil:
		n.host, n.lead, n.agent = asker, asker.lead, asker.agent
		call.Trace, call.ID = asker.Trace, asker.ID
	case call.Logged && !call.Parent.IsZero():
		call.ID = call.Parent
	}
}
