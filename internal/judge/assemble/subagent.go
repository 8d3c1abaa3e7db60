package assemble

import "github.com/runfailure/runfailure/internal/model/record"

// subagents lists the agent spans that stand right below another, for frameworks
// whose model asks for a subagent by name as it would for a tool.
type subagents map[subagent][]*node

type subagent struct {
	caller *node
	name   string
}

func findSubagents(nodes []*node) subagents {
	found := subagents{}
	for _, n := range nodes {
		if n.Kind == record.KindAgent && n.Agent != "" && n.owner != nil && n.owner.Kind == record.KindAgent {
			key := subagent{n.owner, n.Agent}
			found[key] = append(found[key], n)
		}
	}
	return found
}

// take returns the span that carried out a request, or nil. Requests must come in order.
func (s subagents) take(r *request) *node {
	key := subagent{r.reply.agent, r.Action.Called}
	for len(s[key]) > 0 {
		next := s[key][0]
		if s[key] = s[key][1:]; next.Start >= r.reply.Start {
			return next
		}
	}
	return nil
}
