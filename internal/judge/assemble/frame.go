package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// Named reports whether the producer gave the run its id.
func (run *Run) Named() bool { return run.segments[0].named }

// AwaitsParent reports whether a span above the top one is still open in the run's own
// process. That span may be the real top, as when the agent that ended was a subagent.
func (run *Run) AwaitsParent() bool {
	for _, s := range run.segments {
		if s.top == nil || s.top.own != run.Top || s.named || s.turn != nil {
			continue
		}
		n := s.top
		for n.parent != nil {
			n = n.parent
		}
		return !n.Parent.IsZero() && !n.HasRemoteParent() && !n.Server
	}
	return false
}

// OwnsTop reports whether the top span is one of the run's records. A run with no agent span borrows its trace's root.
func (run *Run) OwnsTop() bool { return slices.Contains(run.Records, run.Top) }

// Frame lists the spans above the run that are no part of it. With them, its
// records assemble to the same run without the rest of their trace.
func (run *Run) Frame() []*record.Record {
	var frame []*node
	for _, s := range run.segments {
		addFrom := func(n *node) {
			for ; n != nil && n.segment != s && !slices.Contains(frame, n); n = n.parent {
				frame = append(frame, n)
			}
		}
		for _, n := range s.nodes {
			if n.host == nil {
				addFrom(n.parent)
			}
		}
		for _, cover := range s.covers {
			addFrom(cover)
		}
	}
	records := make([]*record.Record, len(frame))
	for i, n := range frame {
		records[i] = n.own
	}
	return records
}
