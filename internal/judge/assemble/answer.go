package assemble

import (
	"cmp"
	"slices"
	"sort"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// answer is a record.Answer with the span that gave it and the time it was known.
type answer struct {
	*record.Answer
	on *node
	at record.Time
}

func (a *answer) isUnnamed() bool { return a.CallID == 0 && a.Called == "" }

// applyAnswers hands each answer to its request. It returns those that
// matter although their request is not in this run, as calls of their own.
func applyAnswers(nodes []*node, byStart []*Call, requests []request) []Call {
	var answers []answer
	for _, n := range nodes {
		for i := range n.Answers {
			a := answer{&n.Answers[i], n, n.End}
			if a.InInput {
				a.at = n.Start
			}
			if a.Listed == 0 {
				answers = append(answers, a)
			}
		}
	}
	slices.SortStableFunc(answers, func(a, b answer) int { return cmp.Compare(a.at, b.at) })

	var strays []*answer
	for i := range answers {
		a := &answers[i]
		if a.isUnnamed() && a.Outcome == vocab.OutcomeDenied && a.denyResumedCall(byStart) {
			continue
		}
		switch r, call := a.request(requests), a.call(byStart); {
		case call != nil && (r == nil || r.isUnnamed()):
			a.explain(call)
		case r != nil && r.isUnnamed() && a.isOtherThan(r):
			strays = append(strays, a)
		case r != nil && r.span == nil:
			r.isOutput = r.isOutput || a.Final
			if a.Outcome != vocab.OutcomeOK || a.on.Role == record.RoleWitness && a.Sight == record.SightRead {
				r.answer = a
			}
		case r != nil:
			a.explain(r.span)
		case a.Outcome == vocab.OutcomeWaiting || a.Outcome == vocab.OutcomeDenied || a.isOnlyWitness(byStart):
			// An error without its request is history from an earlier turn.
			strays = append(strays, a)
		}
	}
	return callsOf(strays, byStart)
}

// isOtherThan reports whether the answer is about a call that never ran, beside the one that r is already taken for.
func (a *answer) isOtherThan(r *request) bool {
	if a.CallID == 0 || a.Cause != vocab.CauseInvalidArguments {
		return false
	}
	return r.span != nil && r.span.Tool.Action.CallID != 0 || r.answer != nil && r.answer.CallID != a.CallID
}

// isOnlyWitness reports whether the answer is about a call that has no span, asked for by a reply that was not recorded.
func (a *answer) isOnlyWitness(byStart []*Call) bool {
	if a.on.Role != record.RoleWitness || a.Sight != record.SightRead {
		return false
	}
	end := sort.Search(len(byStart), func(i int) bool { return byStart[i].Start >= a.at })
	for _, call := range slices.Backward(byStart[max(0, end-lookBack):end]) {
		switch {
		case call.agent != a.on.agent:
		case call.LLM != nil:
			return call.Result.Outcome == vocab.OutcomeOK && call.LLM.Said == record.SaidUnrecorded && len(call.LLM.Requests) == 0
		case sameName(a.Called, call.Tool.Action.Called):
			return false
		}
	}
	return false
}

// denyResumedCall handles frameworks that run the paused tool again to hand it
// the refusal, so that its span looks like a success.
func (a *answer) denyResumedCall(byStart []*Call) bool {
	next := sort.Search(len(byStart), func(i int) bool { return byStart[i].Start >= a.at })
	if !a.InInput || next == len(byStart) || byStart[next].Tool == nil || byStart[next].Span.Trace != a.on.Trace {
		return false
	}
	if call := byStart[next]; call.Result.Outcome == vocab.OutcomeOK {
		call.Result = record.Result{Outcome: vocab.OutcomeDenied, Basis: vocab.BasisAnswer}
	}
	return true
}

// request finds the latest earlier request that the answer is about. Those that
// have a span count too, so that their answers are not pinned on another.
func (a *answer) request(requests []request) *request {
	end := sort.Search(len(requests), func(i int) bool { return requests[i].reply.Start >= a.at })
	earlier := requests[max(0, end-lookBack):end]
	var found *request
	for i := len(earlier) - 1; i >= 0; i-- {
		r := &earlier[i]
		if found != nil && r.reply != found.reply {
			break
		}
		if a.isAbout(&r.Action) && (found == nil || found.span != nil || found.answer != nil && r.span == nil) {
			found = r
		}
	}
	if found == nil && len(earlier) > 0 && earlier[len(earlier)-1].isUnnamed() {
		return &earlier[len(earlier)-1]
	}
	return found
}

func (a *answer) isAbout(action *record.Action) bool {
	named := sameName(a.Called, action.Called)
	if a.CallID != 0 && action.CallID != 0 {
		return a.CallID == action.CallID && (named || a.Called == "" || action.Called == "")
	}
	return named || a.isUnnamed()
}

// call finds the span that has the answer's call id, among the calls just before it.
func (a *answer) call(byStart []*Call) *Call {
	end := sort.Search(len(byStart), func(i int) bool { return byStart[i].Start >= a.at })
	for _, call := range slices.Backward(byStart[max(0, end-2*record.MaxAnswers):end]) {
		if a.CallID != 0 && call.Tool != nil && call.Tool.Action.CallID == a.CallID && a.isAbout(&call.Tool.Action) {
			return call
		}
	}
	return nil
}

// explain stands in for the result of a span that has none.
func (a *answer) explain(call *Call) {
	own := &call.Result
	isRuled := own.Basis == vocab.BasisDeclared || own.Basis == vocab.BasisOKWhen
	switch {
	case own.Outcome.Failed() && a.Outcome.Failed():
		own.Message = cmp.Or(own.Message, a.Message)
		own.ExitCode, own.Output = cmp.Or(own.ExitCode, a.ExitCode), cmp.Or(own.Output, a.Output)
		own.HTTPStatus, own.ErrorType = cmp.Or(own.HTTPStatus, a.HTTPStatus), cmp.Or(own.ErrorType, a.ErrorType)
		if own.Category == vocab.CategoryOther {
			own.Category = cmp.Or(a.Category, own.Category)
		}
	case call.Tool.Sight == record.SightRead || isRuled:
	case own.Outcome == vocab.OutcomeOK, own.Outcome.Failed() && a.Outcome == vocab.OutcomeDenied:
		tool, showsError := *call.Tool, own.ShowsError
		tool.Sight, tool.Unfinished = min(tool.Sight, a.Sight), tool.Unfinished || a.Unfinished
		call.Tool, *own = &tool, a.Result
		if own.ShowsError = showsError; own.Outcome != vocab.OutcomeOK {
			own.Basis = vocab.BasisAnswer
		}
		call.weighTimeout()
	}
}

// decide gives a call without a span the answer's outcome.
func (a *answer) decide(call *Call) {
	call.Result = a.Result
	call.Result.Basis = vocab.BasisAnswer
	if action := &call.Tool.Action; action.Called == "" {
		action.Called, action.Tool, action.CallID = a.Called, a.Called, a.CallID
		if a.Reads {
			action.Effect = vocab.EffectRead
		}
	}
	switch {
	case a.Outcome.Failed():
		call.Result.Cause = cmp.Or(a.Cause, vocab.CauseResult)
		call.weighTimeout()
	case a.Outcome == vocab.OutcomeOK:
		call.Result.Basis, call.Tool.Unfinished = vocab.BasisNone, a.Unfinished
	default:
		// It comes after the other calls of its reply, which so do not settle it.
		call.Start, call.End = a.at, a.at
	}
}

// callsOf makes one call of each answer that no span shows. Several
// spans may carry the same answer.
func callsOf(strays []*answer, byStart []*Call) []Call {
	if len(strays) == 0 {
		return nil
	}
	shown := slices.DeleteFunc(slices.Clone(byStart), func(c *Call) bool {
		return c.Tool == nil || c.Result.Outcome != vocab.OutcomeWaiting && c.Result.Outcome != vocab.OutcomeDenied
	})
	var calls []Call
	for _, a := range strays {
		if slices.ContainsFunc(shown[max(0, len(shown)-lookBack):], func(c *Call) bool {
			return c.Result.Outcome == a.Outcome && a.isAbout(&c.Tool.Action)
		}) {
			continue
		}
		call := Call{Span: a.on.Record, Start: a.at, End: a.at, Tool: &record.Tool{Action: unnamedRequest.Action}, lead: a.on.lead}
		a.decide(&call)
		calls, shown = append(calls, call), append(shown, &call)
	}
	return calls
}
