package assemble

import (
	"cmp"
	"math"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// segment is the part of one trace that belongs to one run.
type segment struct {
	id string
	// named is set when the producer gave the id.
	named      bool
	nodes      []*node
	start, end record.Time

	top *node
	// covers are the spans whose end says that the calls in them are all there.
	covers []*node
	// uncovered is set when some call is outside them.
	uncovered   bool
	rootArrived bool
}

// segments splits the trace by run id, and leaves out parts that are not runs.
func (t *tree) segments() []*segment {
	var (
		segments []*segment
		root     *node
		byID     = map[string]*segment{}
		traceID  = t.byEnd[0].Trace.String()
	)
	for _, n := range t.byEnd {
		id := cmp.Or(n.runID, traceID)
		s := byID[id]
		if s == nil {
			s = &segment{id: id, start: math.MaxUint64}
			if len(segments) == 0 {
				s.nodes = make([]*node, 0, len(t.byEnd))
			}
			byID[id], segments = s, append(segments, s)
		}
		s.add(n)
		if n.isLocalRoot() && (root == nil || n.Parent.IsZero() || !root.Parent.IsZero()) {
			root = n
		}
	}
	segments = slices.DeleteFunc(segments, func(s *segment) bool {
		return !slices.ContainsFunc(s.nodes, func(n *node) bool { return n.Kind.MakesRun() })
	})

	for _, s := range segments {
		s.chooseCovers(root)
	}
	for _, n := range t.parentsFirst {
		n.covered = n.covered || n.parent != nil && n.parent.covered
	}
	for _, s := range segments {
		s.uncovered = slices.ContainsFunc(s.nodes, func(n *node) bool { return n.isCall() && !s.coversCall(n) })
	}
	return segments
}

func (s *segment) add(n *node) {
	s.nodes = append(s.nodes, n)
	s.named = s.named || n.runID != ""
	if n.Kind != record.KindPlain {
		s.extendTo(n)
	}
	if n.lead == n {
		s.top = n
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
