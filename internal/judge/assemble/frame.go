package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// Named reports whether the producer gave the run its id.
func (run *Run) Named() bool { return run.segments[0].named }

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
