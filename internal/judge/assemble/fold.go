package assemble

import (
	"cmp"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// foldCalls lists the calls that have spans. A span that only wraps others of
// the same call, as a framework's does a provider's or an MCP client's does the
// server's, is folded into the last of them.
func foldCalls(nodes []*node, room []Call) []Call {
	var (
		calls     = slices.Grow(room, len(nodes))
		lastInner = map[*node]*node{}
		retried   = map[*node]bool{}
		parts     = findParts(nodes)
	)
	for _, n := range nodes {
		if n.repeatsOwner() {
			retried[n.owner] = lastInner[n.owner] != nil
			lastInner[n.owner] = n
		}
	}
	for _, n := range nodes {
		if !n.isCall() && n.Kind != record.KindIgnoredTool || parts.spare[n] || lastInner[n] != nil {
			continue
		}
		call := parts.callOf(n)
		for inner := n; inner.owner != nil && lastInner[inner.owner] == inner; inner = inner.owner {
			call.absorb(parts.callOf(inner.owner), retried[inner.owner])
		}
		calls = append(calls, call)
	}
	if len(lastInner) > 0 {
		sortCalls(calls)
	}
	calls = addSpokenReplies(foldTwins(calls), nodes)
	borrowWarnings(calls, nodes)
	borrowUsage(calls, nodes)
	return failUnreached(calls, nodes)
}

func newCall(n *node) Call {
	call := Call{Span: n.Record, Start: n.Start, End: n.End, Result: n.Result, at: n, lead: n.lead, agent: n.agent}
	switch {
	case n.Kind != record.KindLLM:
		call.Tool = &n.Tool
	case n.Role == record.RoleProgram:
		reply := n.LLM
		reply.Requests, call.LLM = nil, &reply
	default:
		call.LLM = &n.LLM
	}
	return call
}

func (n *node) repeatsOwner() bool {
	if n.owner == nil || n.owner.Kind != n.Kind || n.Kind == record.KindAgent {
		return false
	}
	if n.Kind == record.KindLLM {
		return true
	}
	inner, outer := &n.Tool.Action, &n.owner.Tool.Action
	// A tool may call itself, or a namesake, on something else.
	elsewhere := !n.Server && bothVisible(inner, outer) && inner.Target.Digest != outer.Target.Digest
	// Only for a server's tool is "files_write" sure to be "write", and not "undo_write".
	isServers := (n.Server || n.Dialect == "mcp") && differByPrefix(outer.Tool, inner.Tool, "_", "-")
	return (isServers || sameTool(inner, outer)) && !elsewhere
}

// absorb adds what a wrapper knows to the call inside it.
func (c *Call) absorb(outer Call, retried bool) {
	c.takeWorse(outer.Span, outer.Result)
	if c.LLM != nil {
		c.absorbLLM(outer.LLM, retried)
		return
	}
	// The caller's clock orders the run; a server's may be off.
	if !retried {
		c.Start, c.End = outer.Start, outer.End
	}
	inner := c.Tool
	merged := *outer.Tool
	merged.Tolerated = merged.Tolerated || inner.Tolerated
	merged.Unfinished = merged.Unfinished || inner.Unfinished
	merged.Sight = min(merged.Sight, inner.Sight)
	merged.Replay = merged.Replay || inner.Replay
	merged.Nested = max(merged.Nested, inner.Nested)
	c.Tool = &merged
	if !merged.Action.Target.Source.Visible() && inner.Action.Target.Source.Visible() {
		c.adopt(&inner.Action)
	}
}

func (c *Call) absorbLLM(outer *record.LLM, retried bool) {
	merged := *c.LLM
	merged.Model, merged.ResponseID = cmp.Or(merged.Model, outer.Model), cmp.Or(merged.ResponseID, outer.ResponseID)
	merged.Said = max(merged.Said, outer.Said)
	merged.WantsTools = merged.WantsTools || outer.WantsTools
	if len(merged.Requests) == 0 && !retried {
		merged.Requests = outer.Requests
	}
	// A wrapper's usage covers all the calls inside it.
	if !retried && !merged.Usage.UsedTokens() {
		merged.Usage = outer.Usage
	}
	if !retried && !merged.Usage.HasCost {
		merged.Usage.Cost, merged.Usage.HasCost = outer.Usage.Cost, outer.Usage.HasCost
	}
	c.LLM = &merged
}

// takeWorse lets failure win when two spans tell of one call, unless the user's
// ok_when has spoken for either.
func (c *Call) takeWorse(span *record.Record, result record.Result) {
	if severity(result) > severity(c.Result) {
		c.Span, c.Result = span, result
	}
}

// severity puts a pause, a denial and an abort above an error, since the other
// side of a call tends to record each of them as one.
func severity(result record.Result) int {
	if result.Basis == vocab.BasisOKWhen {
		return 7
	}
	switch result.Outcome {
	case vocab.OutcomeWarning:
		return 1
	case vocab.OutcomeUncertain:
		return 2
	case vocab.OutcomeError:
		return 3
	case vocab.OutcomeCancelled:
		return 4
	case vocab.OutcomeWaiting:
		return 5
	case vocab.OutcomeDenied:
		return 6
	default:
		return 0
	}
}
