package assemble

import (
	"cmp"
	"slices"
	"sort"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// lookBack bounds every backward search, so that no run takes quadratic time.
const lookBack = 1024

// request is a tool call that a model asked for.
type request struct {
	*record.Request
	reply *Call
	// span is the call that carried it out, if any.
	span *Call
	// guessed is set when it cannot be told apart from another in its reply.
	guessed bool
	answer  *answer
}

// unnamedRequest stands for a finish reason that asks for tools without saying which.
var unnamedRequest = &record.Request{Action: record.Action{
	Effect: vocab.EffectWrite,
	Target: record.Target{Source: vocab.TargetSourceHidden},
}}

func (r *request) isUnnamed() bool { return r.Action.Called == "" }

// settleRequests pairs tool spans with the requests that they carry out, adds
// the calls that failed, wait or were denied without a span, and counts the rest.
func settleRequests(calls []Call, nodes []*node) (settled []Call, unrecorded int) {
	byStart := make([]*Call, len(calls))
	for i := range calls {
		byStart[i] = &calls[i]
	}
	slices.SortStableFunc(byStart, func(a, b *Call) int { return cmp.Compare(a.Start, b.Start) })

	borrowFromSteps(byStart, nodes)
	requests := make([]request, 0, len(calls)/2+1)
	for _, call := range byStart {
		if call.LLM == nil {
			continue
		}
		for i := range call.LLM.Requests {
			requests = append(requests, request{Request: &call.LLM.Requests[i], reply: call})
		}
		if call.LLM.WantsTools && len(call.LLM.Requests) == 0 && call.Result.Outcome != vocab.OutcomeError {
			requests = append(requests, request{Request: unnamedRequest, reply: call})
		}
	}
	pair(byStart, requests)
	added := applyAnswers(nodes, byStart, requests)

	var lastReplies map[*node]*Call
	for i := range requests {
		r := &requests[i]
		if r.span != nil {
			continue
		}
		if lastReplies == nil {
			lastReplies = lastReplyByLead(byStart)
		}
		if call, known := r.leftover(lastReplies[r.reply.lead] == r.reply); known {
			added = append(added, call)
		} else {
			unrecorded++
		}
	}
	if len(added) > 0 {
		calls = append(calls, added...)
		sortCalls(calls)
	}
	return calls, unrecorded
}

// borrowFromSteps names the requests of a reply that only says that it wants
// tools, if it is the one call in a step that lists them.
func borrowFromSteps(byStart []*Call, nodes []*node) {
	for _, step := range nodes {
		if step.Kind != record.KindStep || len(step.LLM.Requests) == 0 {
			continue
		}
		first := sort.Search(len(byStart), func(i int) bool { return byStart[i].Start >= step.Start })
		// Calls that overlap are in parallel branches, and either could be the step's.
		inside := func(i int) bool { return i < len(byStart) && byStart[i].LLM != nil && byStart[i].Start < step.End }
		if !inside(first) || inside(first+1) && byStart[first+1].Start < byStart[first].End {
			continue
		}
		if reply := *byStart[first].LLM; reply.WantsTools && len(reply.Requests) == 0 {
			reply.Requests = step.LLM.Requests
			byStart[first].LLM = &reply
		}
	}
}

func lastReplyByLead(byStart []*Call) map[*node]*Call {
	last := map[*node]*Call{}
	for _, call := range byStart {
		if call.LLM != nil {
			last[call.lead] = call
		}
	}
	return last
}

// leftover is the call that a request without a span stands for, if that is known.
func (r *request) leftover(inLastReply bool) (Call, bool) {
	call := Call{
		Span: r.reply.Span, Start: r.reply.End, End: r.reply.End,
		Tool: &record.Tool{Action: r.Action}, lead: r.reply.lead,
	}
	switch lead := r.reply.lead; {
	case r.answer != nil:
		r.answer.decide(&call)
	case r.Broken:
		call.Result = record.Result{Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments, Basis: vocab.BasisRequest}
	case inLastReply && lead != nil && lead.Result.Outcome == vocab.OutcomeWaiting:
		call.Result = record.Result{Outcome: vocab.OutcomeWaiting, Basis: vocab.BasisRequest, ForEvent: lead.Result.ForEvent}
		call.Start, call.End = lead.End, lead.End
	default:
		return Call{}, false
	}
	return call, true
}
