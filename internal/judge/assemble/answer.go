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

// applyAnswers hands each answer to its request. It returns the pauses and
// denials whose request is not in this run, as calls of their own.
func applyAnswers(nodes []*node, byStart []*Call, requests []request) []Call {
	var answers []answer
	for _, n := range nodes {
		for i := range n.Answers {
			a := answer{&n.Answers[i], n, n.End}
			if a.InInput {
				a.at = n.Start
			}
			answers = append(answers, a)
		}
	}
	slices.SortStableFunc(answers, func(a, b answer) int { return cmp.Compare(a.at, b.at) })

	var strays []*answer
	for i := range answers {
		a := &answers[i]
		if a.isUnnamed() && a.Outcome == vocab.OutcomeDenied && a.denyResumedCall(byStart) {
			continue
		}
		switch r := a.request(requests); {
		case r != nil && r.span == nil:
			r.answer = a
		case r != nil:
			a.explain(r.span)
		case a.Outcome != vocab.OutcomeError:
			// An error without its request is history from an earlier turn.
			strays = append(strays, a)
		}
	}
	return callsOf(strays, byStart)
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

// explain adds the reason to a span that failed without giving one.
func (a *answer) explain(call *Call) {
	if call.Result.Outcome != vocab.OutcomeError || a.Outcome != vocab.OutcomeError {
		return
	}
	call.Result.Message = cmp.Or(call.Result.Message, a.Message)
}

// decide gives a call without a span the answer's outcome.
func (a *answer) decide(call *Call) {
	call.Result = record.Result{Outcome: a.Outcome, Basis: vocab.BasisAnswer, Message: a.Message}
	if action := &call.Tool.Action; action.Called == "" {
		action.Called, action.Tool, action.CallID = a.Called, a.Called, a.CallID
		if a.Reads {
			action.Effect = vocab.EffectRead
		}
	}
	if a.Outcome == vocab.OutcomeError {
		call.Result.Cause = cmp.Or(a.Cause, vocab.CauseInvalidArguments)
	} else {
		// It comes after the other calls of its reply, which so do not settle it.
		call.Start, call.End = a.at, a.at
	}
}

// callsOf makes one call of each pause or denial that no span shows. Several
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
		call := Call{Span: a.on.Record, Tool: &record.Tool{Action: unnamedRequest.Action}, lead: a.on.lead}
		a.decide(&call)
		calls, shown = append(calls, call), append(shown, &call)
	}
	return calls
}
