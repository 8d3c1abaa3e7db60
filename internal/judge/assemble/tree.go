package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// node is a record in its place in the trace.
type node struct {
	// Record is own with what notes add to it.
	*record.Record
	own *record.Record
	// parent is nil when there is none or it has not arrived.
	parent *node
	// runID is the span's own or its nearest ancestor's. Empty means the default.
	runID string
	// owner is the nearest agent, LLM or tool span above, in the same run.
	owner *node
	// lead is the outermost agent span at or above, in the same run. An agent
	// that starts after its lead ended is a resume, and leads in its turn.
	lead *node
	// agent is the innermost agent span at or above.
	agent *node
	// turn is set in a trace that holds many.
	turn *turn
	// host is the span that a note has joined, and noted is set on a tool span that one has.
	host    *node
	segment *segment
	noted   bool
	// covered is set at and below a span that covers calls.
	covered bool
	visit   visit
}

type visit uint8

const (
	unvisited visit = iota
	onPath
	visited
)

func compareNodes(a, b *node) int { return record.Compare(a.Record, b.Record) }

func (n *node) isCall() bool { return n.Kind.IsCall() }

// isLocalRoot reports whether nothing in this process is above the span. A tool
// span with a remote parent is an MCP server's: its end says nothing of the run's.
func (n *node) isLocalRoot() bool {
	return !n.own.Kind.IsNote() && (n.Parent.IsZero() || n.parent == nil && n.HasRemoteParent() && n.Kind != record.KindTool)
}

// tree is the nodes of one trace.
type tree struct {
	byEnd, parentsFirst []*node
	hasNotes, hasTurns  bool
}

func newTree(records []record.Record, room *Workspace) *tree {
	size := len(records)
	room = room.lend(size)
	nodes, byID := room.nodes[:size], room.byID
	t := &tree{byEnd: room.order[:size:size], parentsFirst: room.order[size:size]}
	for i := range records {
		r := &records[i]
		nodes[i].Record, nodes[i].own = r, r
		t.hasNotes = t.hasNotes || r.Kind.IsNote()
		t.hasTurns = t.hasTurns || r.Turn.Part == record.PartWhole || r.Turn.Part == record.PartInside
		t.byEnd[i] = &nodes[i]
	}
	slices.SortFunc(t.byEnd, compareNodes)

	for _, n := range t.byEnd {
		byID[n.ID] = n
	}
	for _, n := range t.byEnd {
		if !n.Parent.IsZero() {
			n.parent = byID[n.Parent]
		}
	}
	for _, n := range t.byEnd {
		t.place(n)
	}
	for _, n := range t.parentsFirst {
		n.inherit()
	}
	if t.hasTurns {
		t.findTurns()
	}
	return t
}

// place adds n and its ancestors to parentsFirst. It cuts a cycle of parents
// where it closes.
func (t *tree) place(n *node) {
	from := len(t.parentsFirst)
	for ; n != nil && n.visit == unvisited; n = n.parent {
		n.visit = onPath
		t.parentsFirst = append(t.parentsFirst, n)
		if n.parent != nil && n.parent.visit == onPath {
			n.parent = nil
		}
	}
	path := t.parentsFirst[from:]
	slices.Reverse(path)
	for _, placed := range path {
		placed.visit = visited
	}
}

func (n *node) inherit() {
	if n.runID = n.RunID; n.Kind == record.KindAgent {
		n.agent = n
	} else if n.parent != nil {
		n.agent = n.parent.agent
	}
	if parent := n.parent; parent != nil && (n.runID == "" || n.runID == parent.runID) {
		n.runID, n.owner, n.lead = parent.runID, parent.owner, parent.lead
		if parent.InFrame && !n.InFrame {
			n.owner, n.lead = nil, nil
		} else if parent.Kind == record.KindAgent || parent.Kind == record.KindLLM || parent.Kind == record.KindTool {
			n.owner = parent
		}
	}
	if n.Kind == record.KindAgent && (n.lead == nil || n.Start >= n.lead.End && n.Start > n.lead.Start) {
		n.lead = n
	}
}
