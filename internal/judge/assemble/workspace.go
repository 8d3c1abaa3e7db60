package assemble

import "github.com/runfailure/runfailure/internal/model/vocab"

// Workspace is memory in which one goroutine assembles run after run, so that it is still in the
// CPU's cache. The zero value is ready. What it assembled is valid until it is used again.
type Workspace struct {
	nodes []node
	order []*node
	calls []Call
	byID  map[vocab.SpanID]*node
}

// maxReused is the most records of a trace that a workspace holds on to room for.
const maxReused = 128

// lend returns a workspace with room for a tree of some size: this one, if it is there and large enough.
func (w *Workspace) lend(size int) *Workspace {
	if w == nil || size > maxReused {
		return &Workspace{nodes: make([]node, size), order: make([]*node, 2*size), byID: make(map[vocab.SpanID]*node, size)}
	}
	if w.byID == nil {
		*w = Workspace{make([]node, maxReused), make([]*node, 2*maxReused), make([]Call, maxReused), map[vocab.SpanID]*node{}}
	}
	clear(w.nodes[:size])
	clear(w.byID)
	return w
}
