package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// steps is a turn that no span covers, as far as it has been put together. Its steps may each be a trace.
type steps struct {
	segments []*segment
	opening  *node
	// first is the call that starts first, and last the one that ends last.
	first, last *node
	// lastReply is the last model call, and final is set if it answers the user.
	lastReply *node
	final     bool
}

// joinSteps gives the segments of each turn of a session one id, and says whether
// the turn is over. The segments come in order of their starts.
func joinSteps(segments []*segment) {
	type session struct{ service, id string }
	var (
		turns   []*steps
		current map[session]*steps
	)
	for _, s := range segments {
		if s.step == nil {
			continue
		}
		next := stepsOf(s)
		if next.opening == nil && next.first == nil && s.step.Turn.Aside {
			s.isRun = false
			continue
		}
		if current == nil {
			current = map[session]*steps{}
		}
		key := session{s.step.Service, s.step.Conversation}
		if t := current[key]; t != nil && key.id != "" && t.goesOnWith(next) {
			t.add(next)
		} else {
			current[key], turns = next, append(turns, next)
		}
	}
	for _, t := range turns {
		t.settle()
	}
}

func stepsOf(s *segment) *steps {
	t := &steps{segments: []*segment{s}}
	for _, n := range s.nodes {
		if n.Turn.Part == record.PartOpening && (t.opening == nil || n.Kind == record.KindAgent) {
			t.opening = n
		}
		if !n.isCall() {
			continue
		}
		if t.last = n; t.first == nil || n.Start < t.first.Start {
			t.first = n
		}
		if n.Kind == record.KindLLM {
			t.lastReply = n
		}
	}
	t.final = t.last != nil && t.last.isFinalReply()
	return t
}

// isFinalReply holds for a reply of the main agent that is known to ask for no tool.
func (n *node) isFinalReply() bool {
	llm := &n.LLM
	if n.Kind != record.KindLLM || n.Result.Outcome.Failed() || llm.Said == record.SaidUnrecorded || llm.WantsTools || len(llm.Requests) > 0 {
		return false
	}
	for n.parent != nil && n.Kind != record.KindTool {
		n = n.parent
	}
	return n.Kind != record.KindTool && n.isLocalRoot()
}

// followsTool holds for a call that cannot be the first of a turn.
func (n *node) followsTool() bool {
	return n.Kind != record.KindLLM || slices.ContainsFunc(n.Answers, func(a record.Answer) bool { return a.InInput })
}

func (t *steps) goesOnWith(next *steps) bool {
	switch {
	case next.opening != nil:
		return t.first == nil
	case t.lastReply == nil || next.first == nil || next.first.followsTool():
		return true
	default:
		// An empty reply is asked for again. Another resource is another process, which resumes the session.
		return (!t.final || t.last.LLM.Said == record.SaidNothing) && next.first.Resource == t.lastReply.Resource
	}
}

func (t *steps) add(next *steps) {
	t.segments = append(t.segments, next.segments...)
	if next.opening != nil {
		t.opening = next.opening
	}
	if t.first == nil {
		t.first = next.first
	}
	if next.lastReply != nil {
		t.lastReply = next.lastReply
	}
	if next.last != nil || next.opening == nil {
		t.last, t.final = next.last, next.final
	}
}

func (t *steps) lacksBeginning() bool {
	return t.opening == nil && t.first != nil && t.first.followsTool()
}

// LacksBeginning reports whether the run is a turn of steps whose first ones have not come.
func (run *Run) LacksBeginning() bool {
	var turn steps
	for _, s := range run.segments {
		if s.step != nil {
			turn.add(stepsOf(s))
		}
	}
	return turn.lacksBeginning()
}

// settle makes one run of the turn. It has ended once both its start and its final reply are there.
func (t *steps) settle() {
	at := slices.IndexFunc(t.segments, func(s *segment) bool { return s.named })
	if at < 0 {
		at = slices.IndexFunc(t.segments, func(s *segment) bool { return s.isRun })
	}
	if at < 0 {
		return
	}
	ended := t.final && !t.lacksBeginning()
	var top *node
	if t.opening != nil && t.opening.Kind == record.KindAgent {
		top = t.opening
		ended = ended || top.Result.Outcome == vocab.OutcomeCancelled
	} else if ended {
		top = t.last
	}
	lead := t.segments[at]
	for _, s := range t.segments {
		if !s.named {
			s.id, s.isRun = lead.id, lead.isRun
		}
		s.top, s.uncovered = nil, !ended
	}
	lead.top, lead.rootArrived = top, ended && (!t.final || t.last.LLM.Said != record.SaidNothing)
}

// joinCallers makes a subagent's trace a part of the run that started it. If that
// run is not there, the subagent is a run of its own.
func joinCallers(segments []*segment) {
	if !slices.ContainsFunc(segments, func(s *segment) bool { return !s.caller.IsZero() }) {
		return
	}
	// A caller starts before its subagent, so its own id is settled by then.
	started := map[vocab.TraceID]*segment{}
	for _, s := range segments {
		if caller := started[s.caller]; caller != nil && (!s.named || s.id == caller.id) {
			s.id, s.top = caller.id, nil
		}
		if s.isRun {
			started[s.trace] = s
		}
	}
}
