package tracker

import (
	"cmp"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// placesOf lists the parts in which a question's run may be: those that its span leads to, and then its conversation's.
func (t *Tracker) placesOf(q *question) [][]*part {
	span := &q.Span
	key := Key{q.owner, span.Trace}
	main, _ := t.find(key)
	near := slices.AppendSeq([]*part{main, t.index.filed[key.slot().span(span.Parent)]}, t.index.with(q.owner, traceLink(span.Trace), 1))
	if span.RunID != "" {
		near = slices.AppendSeq(near, t.index.with(q.owner, runLink(span.RunID), 1))
	}
	places := [][]*part{slices.Compact(slices.DeleteFunc(near, func(p *part) bool { return p == nil }))}
	if span.Conversation != "" {
		places = append(places, slices.Collect(t.index.with(q.owner, conversationLink(span.Conversation), usualReach)))
	}
	return slices.DeleteFunc(places, func(parts []*part) bool { return len(parts) == 0 })
}

// askingRun is the latest of the runs that fit the question best.
func (r *review) askingRun(q *question) *trackedRun {
	span := &q.Span
	inTrace := func(run *trackedRun) bool { return slices.Contains(run.Traces, span.Trace) }
	// An ended run that only shares a name with the question may have been followed by one that this collector never saw.
	mayBeOutdated := func(run *trackedRun) bool {
		return q.Partitioned && run.Ended && !inTrace(run) && (q.Since == 0 || run.End < q.Since)
	}
	for _, fits := range []func(*trackedRun) bool{
		func(run *trackedRun) bool {
			return !span.Parent.IsZero() && inTrace(run) &&
				slices.ContainsFunc(run.Records, func(rec *record.Record) bool { return rec.ID == span.Parent || rec.Parent == span.Parent })
		},
		func(run *trackedRun) bool { return inTrace(run) && run.ID == span.RunID },
		func(run *trackedRun) bool { return inTrace(run) && (!run.Ended || !run.Named()) },
		func(run *trackedRun) bool { return run.ID == span.RunID },
		func(run *trackedRun) bool {
			// A span with a parent is inside its run, so an earlier one of the conversation is not what it asks about.
			return span.Conversation != "" && run.Conversation == span.Conversation && run.End >= q.Since && (span.Parent.IsZero() || !run.Ended)
		},
	} {
		var best *trackedRun
		for _, run := range r.runs {
			isAnother := span.RunID != "" && run.Named() && run.ID != span.RunID
			if !isAnother && !mayBeOutdated(run) && fits(run) && run.Start <= max(span.End, q.Since) && (best == nil || run.End > best.End) {
				best = run
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// awaitsNames reports whether a question has a name that the run will only get from a span that has not ended.
func (run *trackedRun) awaitsNames(q *question) bool {
	return !run.RootArrived && slices.Contains(run.Traces, q.Span.Trace) &&
		(q.Span.RunID != "" && !run.Named() || q.Span.Conversation != "" && run.Conversation == "")
}

// withNames gathers some parts again as if a run's spans had the question's names, which lead to its earlier traces.
// Only the gathering's own copies of the records change.
func (t *Tracker) withNames(parts []*part, run *trackedRun, q *question) gathering {
	awaiting := make(map[record.Hash]bool, len(run.Records))
	for _, rec := range run.Records {
		awaiting[rec.Fingerprint()] = true
	}
	g := t.gatherAll(parts)
	for _, v := range g.views {
		records := g.decode(v)
		for i := range records {
			if rec := &records[i]; awaiting[rec.Fingerprint()] {
				rec.RunID, rec.Conversation = cmp.Or(rec.RunID, q.Span.RunID), cmp.Or(rec.Conversation, q.Span.Conversation)
			}
		}
	}
	if q.Span.Conversation != "" {
		g.addPauses(conversationLink(q.Span.Conversation))
	}
	g.expand()
	return g
}
