package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// failUnreached turns the error of a model's program into a failure of each tool that it was yet to call.
func failUnreached(calls []Call, nodes []*node) []Call {
	isFailedStep := func(c Call) bool { return c.at.Role == record.RoleFailedStep }
	if !slices.ContainsFunc(calls, isFailedStep) {
		return calls
	}
	type stepTool struct {
		step *node
		name string
	}
	programs, reached := map[*node][]record.Request{}, map[stepTool]int{}
	for _, n := range nodes {
		switch {
		case n.Role == record.RoleProgram:
			programs[n.parent] = n.LLM.Requests
		case n.Kind == record.KindAgent:
			reached[stepTool{n.parent, n.Agent}]++
		default:
			reached[stepTool{n.parent, n.Tool.Action.Called}]++
		}
	}
	all := make([]Call, 0, len(calls))
	for _, call := range calls {
		before := len(all)
		for _, planned := range programs[call.at] {
			key := stepTool{call.at, planned.Action.Called}
			// One failure stands for all of a tool's calls, since they have no target to tell them apart.
			if reached[key]--; reached[key] == -1 && isFailedStep(call) {
				unreached := call
				unreached.adopt(&planned.Action)
				all = append(all, unreached)
			}
		}
		if len(all) == before {
			all = append(all, call)
		}
	}
	return all
}
