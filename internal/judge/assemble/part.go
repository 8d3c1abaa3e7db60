package assemble

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// parts says which call each span of kind KindToolPart tells of.
type parts struct {
	// of lists the parts of a tool span, or of a part that has no tool span.
	of map[*node][]*node
	// spare holds the parts that are no call of their own.
	spare map[*node]bool
}

func findParts(nodes []*node) parts {
	var p parts
	// tasks are the calls that only started a task, whose result has not been fetched.
	var tasks []*node
	for _, n := range nodes {
		if n.Kind == record.KindTool && n.Tool.Unfinished && n.Tool.Action.Effect != vocab.EffectShell && !n.repeatsOwner() {
			tasks = append(tasks, n)
		}
		// The step around a tool that threw only passes the error on.
		failsStep := n.parent != nil && n.parent.Role == record.RoleFailedStep &&
			(n.Kind == record.KindTool && n.Result.ShowsError || n.Kind == record.KindIgnoredTool)
		if n.Kind != record.KindToolPart && !failsStep {
			continue
		}
		if p.of == nil {
			p = parts{of: map[*node][]*node{}, spare: map[*node]bool{}}
		}
		switch {
		case failsStep:
			p.spare[n.parent] = true
		case n.owner != nil && n.owner.Kind == record.KindTool:
			p.add(n.owner, n)
		case n.Role == record.RoleTaskResult && n.parent != nil && n.parent.Role == record.RoleTaskResult:
			p.add(n.parent, n) // the server's side
		case n.Role == record.RoleTaskResult && len(tasks) == 1:
			p.of[tasks[0]] = append(p.of[tasks[0]], p.of[n]...)
			p.add(tasks[0], n)
			tasks = nil
		case n.Result.Outcome == vocab.OutcomeOK && len(p.of[n]) == 0:
			// A part whose tool span is missing counts only if it went wrong.
			p.spare[n] = true
		}
	}
	return p
}

func (p *parts) add(whole, part *node) {
	p.of[whole], p.spare[part] = append(p.of[whole], part), true
}

// callOf returns the call of a span, with what its parts say.
func (p *parts) callOf(n *node) Call {
	call := newCall(n)
	for _, part := range p.of[n] {
		call.takeWorse(part.Record, part.Result)
		call.weighTimeout()
		if part.Role == record.RoleTaskResult {
			finished := *call.Tool
			finished.Unfinished = false
			call.Tool = &finished
		}
	}
	if n.Role == record.RoleFailedStep {
		// A step begins before the reply that asks for its call.
		call.Start = call.End
	}
	return call
}
