package assemble

import (
	"cmp"
	"math"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// segment is the part of one trace that belongs to one run.
type segment struct {
	id string
	// named is set when the producer gave the id.
	named bool
	// isRun is set when a span in it deserves a verdict.
	isRun      bool
	trace      vocab.TraceID
	nodes      []*node
	start, end record.Time

	turn *turn
	// step is a span of a turn that no span covers, and caller the trace that this one works for.
	step   *node
	caller vocab.TraceID

	top *node
	// covers are the spans whose end says that the calls in them are all there.
	covers []*node
	// uncovered is set when some call is outside them.
	uncovered   bool
	rootArrived bool
}

// segments splits the trace by run id and by turn. It leaves out the notes that belong with a span.
func (t *tree) segments() []*segment {
	var (
		segments []*segment
		root     *node
		byID     = map[string]*segment{}
		byTurn   = map[*turn]*segment{}
		trace    = t.byEnd[0].own.Trace
		traceID  = trace.String()
	)
	for _, n := range t.byEnd {
		if n.host != nil {
			continue
		}
		if n.isLocalRoot() && (root == nil || n.Parent.IsZero() || !root.Parent.IsZero()) {
			root = n
		}
		if n.InFrame {
			// A note that joins it goes nowhere.
			n.segment = &segment{}
			continue
		}
		s := byTurn[n.turn]
		if s == nil {
			id := cmp.Or(n.runID, traceID)
			if n.turn != nil {
				id = n.turn.id()
			}
			if s = byID[id]; s == nil {
				s = &segment{id: id, trace: trace, start: math.MaxUint64}
				if len(segments) == 0 && !t.hasTurns {
					s.nodes = make([]*node, 0, len(t.byEnd))
				}
				byID[id], segments = s, append(segments, s)
			}
			if n.turn != nil {
				byTurn[n.turn] = s
			}
		}
		s.add(n)
	}
	segments = slices.DeleteFunc(segments, func(s *segment) bool { return !s.isRun && s.step == nil })

	for _, s := range segments {
		if s.start > s.end {
			s.extendTo(cmp.Or(s.step, s.nodes[0]))
		}
		if s.turn == nil {
			s.chooseCovers(root)
		}
	}
	for _, n := range t.parentsFirst {
		n.covered = n.covered || n.parent != nil && n.parent.covered
	}
	for _, s := range segments {
		if s.turn != nil {
			s.top, s.rootArrived, s.uncovered = s.turn.span, s.turn.span != nil, s.turn.span == nil
		} else {
			s.uncovered = slices.ContainsFunc(s.nodes, func(n *node) bool { return n.isCall() && n.own.Kind.IsCall() && !s.coversCall(n) })
		}
	}
	return segments
}

func (s *segment) add(n *node) {
	s.nodes, n.segment = append(s.nodes, n), s
	s.named = s.named || n.runID != ""
	s.isRun = s.isRun || n.own.Kind.MakesRun()
	if n.Kind != record.KindPlain && !n.Logged {
		s.extendTo(n)
	}
	if n.lead == n {
		s.top = n
	}
	if n.turn != nil {
		s.turn = n.turn
	}
	if n.Turn.Part == record.PartStep || n.Turn.Part == record.PartOpening {
		s.step = n
	}
	if !n.Caller.IsZero() {
		s.caller = n.Caller
	}
}

// fileNotes puts each note that has joined a span in that span's segment.
func fileNotes(trees []*tree) {
	grown := map[*segment]bool{}
	for _, t := range trees {
		for _, n := range t.byEnd {
			if n.host != nil && !n.InFrame {
				s := n.host.segment
				s.nodes, grown[s] = append(s.nodes, n), true
			}
		}
	}
	for s := range grown {
		slices.SortFunc(s.nodes, compareNodes)
	}
}

func (s *segment) extendTo(n *node) {
	s.start, s.end = min(s.start, n.Start), max(s.end, n.End)
}

// chooseCovers settles the top span and what covers with it. An agent or a
// local root above the top span has ended too, so it vouches for calls made
// beside it, such as those of an earlier agent in the same request.
func (s *segment) chooseCovers(root *node) {
	if s.top == nil {
		s.top = root
	}
	if s.top == nil {
		return
	}
	s.extendTo(s.top)
	s.rootArrived = root != nil && root.Parent.IsZero()
	if s.rootArrived {
		s.covers = append(s.covers, root)
	}
	for n := s.top; n != nil; n = n.parent {
		if n.lead == n || n.isLocalRoot() {
			s.covers = append(s.covers, n)
		}
	}
	for _, n := range s.nodes {
		// An agent that names the run itself is an earlier attempt at it, which is over.
		if n.lead == n && n.RunID != "" && n != s.top {
			s.covers = append(s.covers, n)
		}
	}
	for _, cover := range s.covers {
		cover.covered = true
	}
}

func (s *segment) coversCall(call *node) bool {
	return call.covered || slices.ContainsFunc(s.covers, func(cover *node) bool {
		return call.Start >= cover.Start && call.Start < cover.End
	})
}

// outranks chooses between the top spans of two traces: an agent before any
// other span, such as an approval's webhook, and then the one that ends last.
func outranks(a, b *node) bool {
	if isAgent := a.Kind == record.KindAgent; isAgent != (b.Kind == record.KindAgent) {
		return isAgent
	}
	return compareNodes(a, b) > 0
}
