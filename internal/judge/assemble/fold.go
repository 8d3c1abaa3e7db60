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
func foldCalls(nodes []*node) []Call {
	var (
		calls     = make([]Call, 0, len(nodes))
		lastInner = map[*node]*node{}
		retried   = map[*node]bool{}
		parts     = map[*node][]*node{}
	)
	for _, n := range nodes {
		switch {
		case n.isPartOfOwner():
			parts[n.owner] = append(parts[n.owner], n)
		case n.repeatsOwner():
			retried[n.owner] = lastInner[n.owner] != nil
			lastInner[n.owner] = n
		}
	}
	callOf := func(n *node) Call {
		call := newCall(n)
		for _, part := range parts[n] {
			call.takeWorse(part.Record, part.Result)
			call.weighTimeout()
		}
		return call
	}
	for _, n := range nodes {
		// A part whose tool span is missing still counts if it went wrong.
		isSparePart := n.Kind == record.KindToolPart && (n.isPartOfOwner() || n.Result.Outcome == vocab.OutcomeOK)
		if !n.isCall() && n.Kind != record.KindIgnoredTool || isSparePart || lastInner[n] != nil {
			continue
		}
		call := callOf(n)
		for inner := n; inner.owner != nil && lastInner[inner.owner] == inner; inner = inner.owner {
			call.absorb(callOf(inner.owner), retried[inner.owner])
		}
		calls = append(calls, call)
	}
	if len(lastInner) > 0 {
		sortCalls(calls)
	}
	return foldTwins(calls)
}

// foldTwins folds the two spans of a model call that was traced twice, by
// libraries that share no context: one lies within the other, but not below it.
func foldTwins(calls []Call) []Call {
	kept := calls[:0]
	for i := range calls {
		if last := len(kept) - 1; last >= 0 && kept[last].isTwinOf(&calls[i]) {
			kept[last].absorb(calls[i], false)
			continue
		}
		kept = append(kept, calls[i])
	}
	return kept
}

// isTwinOf asks for the same reply, so that calls made in parallel stay apart.
func (c *Call) isTwinOf(outer *Call) bool {
	if c.LLM == nil || outer.LLM == nil || c.Span.Trace != outer.Span.Trace || c.Span.Parent == outer.Span.Parent ||
		c.Start <= outer.Start || c.agent != nil && outer.agent != nil && c.agent != outer.agent || c.Result.Outcome != outer.Result.Outcome {
		return false
	}
	a, b := c.LLM, outer.LLM
	sameRequests := slices.EqualFunc(a.Requests, b.Requests, func(x, y record.Request) bool {
		return x.Action.Called == y.Action.Called && x.Action.Identity == y.Action.Identity &&
			(x.Action.CallID == y.Action.CallID || x.Action.CallID == 0 || y.Action.CallID == 0)
	})
	if a.Usage.UsedTokens() && b.Usage.UsedTokens() {
		return sameRequests && a.Usage.Input == b.Usage.Input && a.Usage.Output == b.Usage.Output
	}
	return sameRequests && len(a.Requests) > 0
}

func newCall(n *node) Call {
	call := Call{Span: n.Record, Start: n.Start, End: n.End, Result: n.Result, lead: n.lead, agent: n.agent}
	if n.Kind == record.KindLLM {
		call.LLM = &n.LLM
	} else {
		call.Tool = &n.Tool
	}
	return call
}

func (n *node) isPartOfOwner() bool {
	return n.Kind == record.KindToolPart && n.owner != nil && n.owner.Kind == record.KindTool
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
	merged.Model = cmp.Or(merged.Model, outer.Model)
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
