package assemble

import (
	"cmp"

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

func (t *turn) id() string {
	if t.named != nil {
		return t.named.runID
	}
	return t.first.Trace.String() + "-" + t.spanID.String()
}

// findTurns gives each node its turn. Pieces whose turn has not ended, and so has
// no span yet, are put together by their missing parent and their conversation.
func (t *tree) findTurns() {
	var (
		open      []*turn
		byMissing = map[vocab.SpanID]*turn{}
		missing   = map[*node]vocab.SpanID{}
	)
	for _, n := range t.parentsFirst {
		if missing[n] = n.Parent; n.parent != nil {
			missing[n], n.turn = missing[n.parent], n.parent.turn
		}
		switch {
		case n.turn != nil:
		case n.Turn.Part == record.PartWhole:
			n.turn = &turn{span: n, spanID: n.ID}
		case n.Turn.Part == record.PartInside:
			if byMissing[missing[n]] == nil {
				byMissing[missing[n]] = &turn{spanID: missing[n]}
				open = append(open, byMissing[missing[n]])
			}
			n.turn = byMissing[missing[n]]
		default:
			continue
		}
		n.turn.add(n)
	}

	earliest := map[string]*turn{}
	for _, piece := range open {
		if piece.inConversation == nil {
			continue
		}
		if known := earliest[piece.inConversation.Conversation]; known == nil || piece.first.Start < known.first.Start {
			earliest[piece.inConversation.Conversation] = piece
		}
	}
	for _, n := range t.parentsFirst {
		if n.turn != nil && n.turn.span == nil && n.turn.inConversation != nil {
			n.turn = earliest[n.turn.inConversation.Conversation]
		}
	}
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
