package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// maxTwinGap is how many calls may end between the two spans of one response.
const maxTwinGap = 16

// foldTwins folds the spans of a model call that was traced more than once, by
// libraries that share no context, so that neither span is below the other.
func foldTwins(calls []Call) []Call {
	kept := calls[:0]
	for i := range calls {
		if twin := calls[i].twinIn(kept); twin != nil {
			twin.absorb(calls[i], false)
			continue
		}
		kept = append(kept, calls[i])
	}
	return kept
}

// twinIn finds the same model call among those that ended before it.
func (c *Call) twinIn(earlier []Call) *Call {
	if c.LLM == nil || len(earlier) == 0 {
		return nil
	}
	for i := len(earlier) - 1; c.LLM.ResponseID != 0 && i >= max(0, len(earlier)-maxTwinGap); i-- {
		if earlier[i].LLM != nil && earlier[i].sharesResponse(c) {
			return &earlier[i]
		}
	}
	if last := &earlier[len(earlier)-1]; last.LLM != nil && last.looksLike(c) {
		return last
	}
	return nil
}

// sharesResponse does not go by the id alone, since caches and local servers repeat theirs.
// A gateway's clock may be off, so its span need not overlap.
func (c *Call) sharesResponse(later *Call) bool {
	return c.LLM.ResponseID == later.LLM.ResponseID && (later.Start < c.End || c.Span.Service != later.Span.Service) &&
		!differInTokens(c.LLM, later.LLM) && mayAskTheSame(c.LLM, later.LLM)
}

// looksLike asks for the same reply, so that calls made in parallel stay apart.
func (c *Call) looksLike(outer *Call) bool {
	a, b := c.LLM, outer.LLM
	if c.Span.Trace != outer.Span.Trace || c.agent != nil && outer.agent != nil && c.agent != outer.agent ||
		c.Result.Outcome != outer.Result.Outcome || differInTokens(a, b) {
		return false
	}
	sameTokens := a.Usage.UsedTokens() && b.Usage.UsedTokens()
	sameRequests := slices.EqualFunc(a.Requests, b.Requests, sameRequest)
	if c.Span.Dialect != outer.Span.Dialect {
		return outer.Start < c.End && (sameTokens && mayAskTheSame(a, b) || sameRequests && len(a.Requests) > 0)
	}
	// In one dialect, siblings are parallel calls, and so are two with ids that differ.
	return c.Start > outer.Start && c.Span.Parent != outer.Span.Parent && (a.ResponseID == 0 || b.ResponseID == 0) &&
		sameRequests && (sameTokens || len(a.Requests) > 0)
}

func differInTokens(a, b *record.LLM) bool {
	return a.Usage.UsedTokens() && b.Usage.UsedTokens() && (a.Usage.Input != b.Usage.Input || a.Usage.Output != b.Usage.Output)
}

// mayAskTheSame allows for a span that does not record requests.
func mayAskTheSame(a, b *record.LLM) bool {
	return len(a.Requests) == 0 || len(b.Requests) == 0 || slices.EqualFunc(a.Requests, b.Requests, sameRequest)
}

func sameRequest(x, y record.Request) bool {
	return x.Action.Called == y.Action.Called && x.Action.Identity == y.Action.Identity &&
		(x.Action.CallID == y.Action.CallID || x.Action.CallID == 0 || y.Action.CallID == 0)
}
