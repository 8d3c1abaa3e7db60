// Package assemble turns a set of records into runs: it works out ancestry,
// assigns run ids, joins resumes, and counts each logical call once.
package assemble

import (
	"cmp"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Run is the records of one run, made ready for judging.
type Run struct {
	ID string
	// Records and Calls are in the order of record.Compare.
	Records []*record.Record
	Calls   []Call
	// Traces include the stand-ins of log records that have none.
	Traces []vocab.TraceID

	// Top is nil when no span can stand for the run.
	Top *record.Record
	// Ended is set when a top span covers the calls of every trace.
	Ended bool
	// RootArrived is set when nothing more is expected: the parentless span of Top's
	// trace or the end of its turn is there, and so are the logs of its calls.
	RootArrived bool
	// AwaitedLogs counts the calls whose log record has not come.
	AwaitedLogs int

	Start, End                                     record.Time
	Agent, Service, Version, Conversation, Dialect string

	// Unrecorded counts requests for a tool that nothing accounts for.
	Unrecorded   int
	Pause        Pause
	Interactions Interactions

	segments []*segment
}

// Runs assembles the runs of some traces, given the records of each. The result
// does not depend on the order of either.
func Runs(traces ...[]record.Record) []*Run { return (*Workspace)(nil).Runs(traces...) }

// Runs is the function of that name, in the workspace's memory if there is one trace.
func (w *Workspace) Runs(traces ...[]record.Record) []*Run {
	if len(traces) > 1 {
		w = nil
	}
	trees := make([]*tree, 0, len(traces))
	for _, records := range traces {
		if len(records) > 0 {
			trees = append(trees, newTree(records, w))
		}
	}
	joinNotes(trees)
	var segments []*segment
	for _, t := range trees {
		t.finishJobs()
		t.setAside()
		segments = append(segments, t.segments()...)
	}
	fileNotes(trees)
	slices.SortFunc(segments, func(a, b *segment) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.id, b.id), record.Compare(a.nodes[0].Record, b.nodes[0].Record))
	})
	joinSteps(segments)
	joinCallers(segments)
	segments = slices.DeleteFunc(segments, func(s *segment) bool { return !s.isRun })

	if len(segments) == 1 && w != nil {
		return []*Run{newRun(segments, w.calls[:0])}
	}
	var groups [][]*segment
	position := map[string]int{}
	for _, s := range segments {
		if _, known := position[s.id]; !known {
			position[s.id] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[s.id]] = append(groups[position[s.id]], s)
	}
	runs := make([]*Run, len(groups))
	for i, group := range groups {
		runs[i] = newRun(group, nil)
	}
	return joinResumes(runs)
}

// newRun builds a run from its segments. The first gives it its id. Its calls go in room, if they fit.
func newRun(segments []*segment, room []Call) *Run {
	run := &Run{ID: segments[0].id, Ended: true, Start: segments[0].start, segments: segments}
	nodes := segments[0].nodes
	if len(segments) > 1 {
		nodes = nil
		for _, s := range segments {
			nodes = append(nodes, s.nodes...)
		}
		slices.SortFunc(nodes, compareNodes)
	}
	var top *node
	for _, s := range segments {
		run.Traces = append(run.Traces, s.trace)
		run.Start, run.End = min(run.Start, s.start), max(run.End, s.end)
		run.Ended = run.Ended && !s.uncovered
		if s.top != nil && (top == nil || outranks(s.top, top)) {
			top, run.Top, run.RootArrived = s.top, s.top.own, s.rootArrived
		}
	}
	run.Ended = run.Ended && top != nil && !delegatesOn(nodes)

	run.Records = make([]*record.Record, len(nodes))
	for i, n := range nodes {
		run.Records[i] = n.own
		if n.host != nil && n.own.Trace != n.host.Trace {
			run.Traces = append(run.Traces, n.own.Trace)
		}
		if n.Tool.AwaitsLog && !n.noted {
			run.RootArrived = false
			run.AwaitedLogs++
		}
	}
	run.Agent = run.label(func(r *record.Record) string { return r.Agent })
	run.Service = run.label(func(r *record.Record) string { return r.Service })
	run.Version = run.label(func(r *record.Record) string { return r.Version })
	run.Conversation = run.label(func(r *record.Record) string { return r.Conversation })
	run.Dialect = run.label(func(r *record.Record) string { return r.Dialect })

	run.Calls, run.Unrecorded = settleRequests(foldCalls(nodes, room), nodes)
	run.Calls = dropReplays(slices.DeleteFunc(run.Calls, func(c Call) bool { return c.Span.Kind == record.KindIgnoredTool }))
	doubtAborts(run.Calls)
	findHeld(run.Calls)
	run.findDirectAnswer()
	weighOutputs(run.Calls)
	run.Calls = addRetries(run.Calls)
	run.Interactions = countInteractions(run.Records)
	if run.Unrecorded > 0 {
		run.Unrecorded = max(0, run.Unrecorded-run.Interactions.withheld(run.Calls))
	}
	run.Pause = findPause(run, nodes, top)
	run.inferEnding(top, nodes)
	return run
}

// label takes a name from the top span, or else from the first span to start that has one.
func (run *Run) label(of func(*record.Record) string) string {
	if run.Top != nil && of(run.Top) != "" {
		return of(run.Top)
	}
	var first *record.Record
	for _, r := range run.Records {
		if r.Kind != record.KindPlain && of(r) != "" && (first == nil || r.Start <= first.Start) {
			first = r
		}
	}
	if first == nil {
		return ""
	}
	return of(first)
}

// JoinedIDs lists the ids that the run's resumes would have had on their own.
func (run *Run) JoinedIDs() []string {
	var ids []string
	for _, s := range run.segments {
		if s.id != run.ID {
			ids = append(ids, s.id)
		}
	}
	return ids
}

// Anchor is the span that the verdict sits under: the top span, else the last
// call, else the last span that makes this a run.
func (run *Run) Anchor() *record.Record {
	if run.Top != nil {
		return run.Top
	}
	if len(run.Calls) > 0 && !run.Calls[len(run.Calls)-1].Span.Logged {
		return run.Calls[len(run.Calls)-1].Span
	}
	return run.LastEvidence()
}

// LastEvidence is the last of the spans that make this a run.
func (run *Run) LastEvidence() *record.Record {
	for _, r := range slices.Backward(run.Records) {
		if r.Kind.MakesRun() {
			return r
		}
	}
	panic("a run is only built around a span that makes one")
}
