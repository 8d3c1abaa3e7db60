package assemble

import (
	"cmp"
	"slices"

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
	// isOutput is set when an answer says that it only hands over the run's structured output.
	isOutput bool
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

	borrowRequests(byStart, nodes)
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
	failListed(nodes, byStart)

	var lastReplies map[*node]*Call
	var delegates subagents
	for i := range requests {
		r := &requests[i]
		if r.span != nil {
			continue
		}
		if lastReplies == nil {
			lastReplies, delegates = lastReplyByLead(byStart), findSubagents(nodes)
		}
		if r.isOutput && r.answer != nil {
			continue // the model is asked again, or the run throws
		}
		if call, known := r.leftover(lastReplies[r.reply.lead] == r.reply, delegates); known {
			added = append(added, call)
		} else {
			unrecorded++
		}
	}
	if len(added) > 0 {
		calls = append(calls, added...)
		sortCalls(calls)
	}
	return settleOutputs(calls), unrecorded
}

// settleOutputs makes a tool that takes the structured output no action. An output
// that it rejects is no failure of its own: the model is asked again, or the run throws.
func settleOutputs(calls []Call) []Call {
	isOutput := func(c *Call) bool { return c.Tool != nil && c.Span.Role == record.RoleOutput }
	for i := range calls {
		if isOutput(&calls[i]) {
			calls[i].markFinal()
		}
	}
	return slices.DeleteFunc(calls, func(c Call) bool { return isOutput(&c) && c.Failed() })
}

func (c *Call) markFinal() {
	tool := *c.Tool
	tool.Action.Final, tool.Action.Effect = true, vocab.EffectRead
	c.Tool = &tool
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
func (r *request) leftover(inLastReply bool, delegates subagents) (Call, bool) {
	call := Call{
		Span: r.reply.Span, Start: r.reply.End, End: r.reply.End,
		Tool: &record.Tool{Action: r.Action}, lead: r.reply.lead,
	}
	switch lead := r.reply.lead; {
	case r.answer != nil:
		r.answer.decide(&call)
	case r.isOutput:
		call.Result = record.Result{Outcome: vocab.OutcomeOK}
		call.markFinal()
	case r.Broken:
		call.Result = record.Result{Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments, Basis: vocab.BasisRequest}
	case inLastReply && lead != nil && lead.Result.Outcome == vocab.OutcomeWaiting:
		call.Result = record.Result{Outcome: vocab.OutcomeWaiting, Basis: vocab.BasisRequest, ForEvent: lead.Result.ForEvent}
		call.Start, call.End = lead.End, lead.End
	default:
		agent := delegates.take(r)
		if agent == nil {
			return Call{}, false
		}
		call.Span, call.Result, call.Start, call.End = agent.Record, agent.Result, agent.Start, agent.End
	}
	return call, true
}
