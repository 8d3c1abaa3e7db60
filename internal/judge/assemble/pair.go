package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// fit is how well a request explains a tool span.
type fit uint8

const (
	fitNone fit = iota
	// fitUnnamed is a request that does not say which tool it wants.
	fitUnnamed
	fitName
	fitArguments
	fitCallID
)

// pair gives each tool span the latest earlier request that fits it best. Sure
// matches go first, so that parallel calls do not take each other's requests.
func pair(byStart []*Call, requests []request) {
	if len(requests) == 0 {
		return
	}
	waiting := slices.DeleteFunc(slices.Clone(byStart), func(c *Call) bool { return c.Tool == nil })
	if slices.ContainsFunc(requests, func(r request) bool { return !r.isUnnamed() }) {
		waiting = pairAtLeast(fitArguments, waiting, requests)
	}
	pairAtLeast(fitUnnamed, waiting, requests)
}

// pairAtLeast returns the calls that it left without a request.
func pairAtLeast(least fit, tools []*Call, requests []request) []*Call {
	var open []*request
	return slices.DeleteFunc(tools, func(call *Call) bool {
		for ; len(requests) > 0 && requests[0].precedes(call); requests = requests[1:] {
			if requests[0].span == nil {
				open = append(open, &requests[0])
			}
		}
		open = open[max(0, len(open)-lookBack):]
		at, best := bestRequest(open, &call.Tool.Action)
		if best < least {
			return false
		}
		chosen := open[at]
		chosen.span, open = call, slices.Delete(open, at, at+1)
		if best == fitName {
			chosen.markRivals(open, &call.Tool.Action)
		}
		if best > fitName || best == fitName && !chosen.guessed {
			chosen.lend()
		}
		return true
	})
}

// precedes goes by starts, as a tool may run before its model's span has ended.
func (r *request) precedes(call *Call) bool {
	return r.reply.Start <= call.Start && (r.reply.Start < call.End || r.reply.End <= call.Start)
}

func bestRequest(open []*request, action *record.Action) (at int, best fit) {
	for i, r := range slices.Backward(open) {
		f := r.fit(action)
		// Within one reply the first request goes first, and a broken one last.
		earlierSibling := f == best && f != fitNone && r.reply == open[at].reply && (!r.Broken || open[at].Broken)
		// A broken request had no span of its own if the model has asked again since.
		askedAgain := r.Broken && f == fitName && best != fitNone && r.reply != open[at].reply
		if f > best && !askedAgain || earlierSibling {
			at, best = i, f
		}
	}
	return at, best
}

func (r *request) fit(action *record.Action) fit {
	switch {
	case r.isUnnamed():
		return fitUnnamed
	case action.Called != "" && !sameTool(&r.Action, action):
		return fitNone
	case action.CallID != 0 && action.CallID == r.Action.CallID:
		return fitCallID
	case action.Identity != 0 && action.Identity == r.Action.Identity:
		return fitArguments
	default:
		return fitName
	}
}

// markRivals notes when another request of the same reply fits as well. Neither
// may then lend its arguments: the wrong ones could pass for a redo.
func (r *request) markRivals(open []*request, action *record.Action) {
	for _, rival := range open {
		if rival.reply == r.reply && rival.fit(action) == fitName {
			r.guessed, rival.guessed = true, true
		}
	}
}

// lend fills in the name and arguments that the tool span left out.
func (r *request) lend() {
	call, own := r.span, &r.span.Tool.Action
	lacksName := own.Called == "" && own.Target.Source != vocab.TargetSourceDeclared
	if lacksName || !own.Target.Source.Visible() && r.Action.Target.Source.Visible() {
		call.adopt(&r.Action)
	}
	if r.Broken && call.Result.Outcome == vocab.OutcomeError {
		call.adopt(&r.Action)
		call.Result.Cause = vocab.CauseInvalidArguments
	}
}
