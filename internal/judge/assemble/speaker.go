package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// addSpokenReplies gives an agent that stands for its model calls the last of them, unless the model is traced too.
func addSpokenReplies(calls []Call, nodes []*node) []Call {
	if slices.ContainsFunc(calls, func(c Call) bool { return c.LLM != nil }) {
		return calls
	}
	own := len(calls)
	for _, n := range nodes {
		if n.Role == record.RoleSpeaker && n.Kind == record.KindAgent {
			calls = append(calls, Call{
				Span: n.Record, Start: n.End, End: n.End, Result: record.Result{Outcome: vocab.OutcomeOK},
				LLM: &n.LLM, at: n, lead: n.lead, agent: n,
			})
		}
	}
	if len(calls) > own {
		sortCalls(calls)
	}
	return calls
}
