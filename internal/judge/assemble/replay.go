package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// dropReplays removes the spans that only repeat an earlier call. A replay
// settles an original whose outcome was still open.
func dropReplays(calls []Call) []Call {
	if !slices.ContainsFunc(calls, func(c Call) bool { return c.Tool != nil && c.Tool.Replay }) {
		return calls
	}
	type identity struct {
		tool   string
		callID record.Hash
		target record.Digest
	}
	originals := map[identity]int{}
	kept := calls[:0]
	for _, call := range calls {
		if call.Tool != nil {
			action := &call.Tool.Action
			key := identity{action.Tool, action.CallID, action.Target.Digest}
			if i, repeats := originals[key]; repeats && call.Tool.Replay {
				if was := kept[i].Result.Outcome; was == vocab.OutcomeUncertain || was == vocab.OutcomeWaiting {
					kept[i].Span, kept[i].Result = call.Span, call.Result
				}
				continue
			}
			if action.Target.Source.Visible() {
				originals[key] = len(kept)
			}
		}
		kept = append(kept, call)
	}
	return kept
}
