package assemble

import (
	"slices"
	"sort"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Some producers leave facts about a model call to a span around it.

// borrowRequests names the requests of a reply that only says that it wants
// tools, if it is the one call in a step that lists them.
func borrowRequests(byStart []*Call, nodes []*node) {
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

// borrowWarnings gives the last model call in a step the finish reason that only the step records.
func borrowWarnings(calls []Call, nodes []*node) {
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.Kind == record.KindStep && n.Result.Outcome == vocab.OutcomeWarning }) {
		return
	}
	taken := map[*node]bool{}
	for i := len(calls) - 1; i >= 0; i-- {
		call := &calls[i]
		if call.LLM == nil {
			continue
		}
		for step := call.at.parent; step != nil && step.Kind != record.KindAgent && !taken[step]; step = step.parent {
			taken[step] = true
			if step.Kind == record.KindStep && step.Result.Outcome == vocab.OutcomeWarning && call.Result.Outcome == vocab.OutcomeOK {
				call.Result = step.Result
			}
		}
	}
}

// borrowUsage books an agent's tokens on its last model call, if no call below it has any.
func borrowUsage(calls []Call, nodes []*node) {
	hasUsage := func(n *node) bool { return n.Kind == record.KindAgent && n.LLM.Usage.UsedTokens() }
	if !slices.ContainsFunc(nodes, hasUsage) {
		return
	}
	counted, last := map[*node]bool{}, map[*node]*Call{}
	count := func(n *node) {
		for ; n != nil && !counted[n]; n = n.parent {
			counted[n] = true
		}
	}
	for i := range calls {
		if call := &calls[i]; call.LLM != nil && call.LLM.Usage.UsedTokens() {
			count(call.agent)
		} else if call.LLM != nil {
			last[call.agent] = call
		}
	}
	for _, agent := range nodes {
		if call := last[agent]; call != nil && hasUsage(agent) && !counted[agent] {
			reply := *call.LLM
			reply.Usage = agent.LLM.Usage
			call.LLM = &reply
			count(agent)
		}
	}
}
