package assemble

import (
	"cmp"
	"slices"
	"sort"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// turn is one of the turns that share a trace.
type turn struct {
	// span is nil while it has not arrived.
	span *node
	// spanID is that span's, or for want of it the id that the earliest piece names as its parent.
	spanID vocab.SpanID
	// first is the earliest node. Of those with a conversation or a run id, it is the two others.
	first, inConversation, named *node
}

func (t *turn) add(n *node) {
	earlier := func(known *node) *node {
		if known == nil || cmp.Or(cmp.Compare(n.Start, known.Start), compareNodes(n, known)) < 0 {
			return n
		}
		return known
	}
	if t.first = earlier(t.first); n.Conversation != "" {
		t.inConversation = earlier(t.inConversation)
	}
	if n.runID != "" {
		t.named = earlier(t.named)
	}
}

func (t *turn) conversation() string {
	if t.inConversation == nil {
		return ""
	}
	return t.inConversation.Conversation
}

func (t *turn) id() string {
	if t.named != nil {
		return t.named.runID
	}
	return t.first.Trace.String() + "-" + t.spanID.String()
}

// findTurns gives each node its turn. A piece with no turn's span above it is put together by its missing parent.
func (t *tree) findTurns() {
	var (
		whole, pieces []*turn
		byMissing     = map[vocab.SpanID]*turn{}
		missing       = map[*node]vocab.SpanID{}
	)
	for _, n := range t.parentsFirst {
		if missing[n] = n.Parent; n.parent != nil {
			missing[n], n.turn = missing[n.parent], n.parent.turn
		}
		switch {
		case n.turn != nil:
		case n.Turn.Part == record.PartWhole:
			n.turn = &turn{span: n, spanID: n.ID}
			whole = append(whole, n.turn)
		case n.Turn.Part == record.PartInside:
			if byMissing[missing[n]] == nil {
				byMissing[missing[n]] = &turn{spanID: missing[n]}
				pieces = append(pieces, byMissing[missing[n]])
			}
			n.turn = byMissing[missing[n]]
		default:
			continue
		}
		n.turn.add(n)
	}
	if len(pieces) == 0 {
		return
	}
	homes := placePieces(pieces, whole)
	for _, n := range t.parentsFirst {
		if home := homes[n.turn]; home != nil {
			n.turn = home
		}
	}
}

// placePieces gives each piece the turn of its conversation that was under way, as when a span between
// them was lost. The rest of a conversation's pieces are of a turn that has not ended, and go with the earliest.
func placePieces(pieces, whole []*turn) map[*turn]*turn {
	byStart := func(a, b *turn) int {
		return cmp.Or(cmp.Compare(a.first.Start, b.first.Start), compareNodes(a.first, b.first))
	}
	slices.SortFunc(pieces, byStart)
	slices.SortFunc(whole, byStart)
	ended := map[string][]*turn{}
	for _, t := range whole {
		ended[t.conversation()] = append(ended[t.conversation()], t)
	}
	homes, open := map[*turn]*turn{}, map[string]*turn{}
	for _, piece := range pieces {
		conversation, at := piece.conversation(), piece.first.Start
		if conversation == "" {
			continue
		}
		// A turn's span does not name its conversation, so one that has lost its only call has none.
		if homes[piece] = cmp.Or(underWay(ended[conversation], at), underWay(ended[""], at)); homes[piece] == nil {
			open[conversation] = cmp.Or(open[conversation], piece)
			homes[piece] = open[conversation]
		}
	}
	return homes
}

// underWay returns the last of the turns to have started by a time, unless it had ended too.
func underWay(turns []*turn, at record.Time) *turn {
	next := sort.Search(len(turns), func(i int) bool { return turns[i].first.Start > at })
	if next == 0 || turns[next-1].span.End <= at {
		return nil
	}
	return turns[next-1]
}

// setAside makes steps of the model calls that are no part of the agent's work.
func (t *tree) setAside() {
	for _, n := range t.parentsFirst {
		if !n.Turn.Aside && (n.parent == nil || !n.parent.Turn.Aside) {
			continue
		}
		aside := n.rewrite()
		if aside.Turn.Aside = true; aside.Kind == record.KindLLM {
			aside.Kind, aside.LLM, aside.Answers = record.KindStep, record.LLM{}, nil
		}
	}
}

// delegatesOn reports whether a subagent that outlasted the call that started it has asked for more tools.
func delegatesOn(nodes []*node) bool {
	var last map[*node]*node
	for _, n := range nodes {
		if n.Turn.Part == record.PartDelegated && n.owner != nil && n.End > n.owner.End {
			if last == nil {
				last = map[*node]*node{}
			}
			last[n.owner] = n
		}
	}
	for _, reply := range last {
		if reply.LLM.WantsTools {
			return true
		}
	}
	return false
}
