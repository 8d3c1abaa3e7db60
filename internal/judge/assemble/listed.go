package assemble

import (
	"slices"
	"sort"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// failListed fails the calls that look fine on their own spans, but that a span around them lists as failed.
func failListed(nodes []*node, byStart []*Call) {
	for _, n := range nodes {
		var taken []*Call
		for i := range n.Answers {
			listed := &n.Answers[i]
			if listed.Listed == 0 {
				continue
			}
			call := listedCall(listed, callsDuring(n, byStart), taken)
			if call == nil {
				continue
			}
			taken = append(taken, call)
			if own := &call.Result; own.Outcome == vocab.OutcomeOK && own.Basis != vocab.BasisDeclared && own.Basis != vocab.BasisOKWhen {
				*own = listed.Result
				own.Basis = vocab.BasisAnswer
				call.weighTimeout()
			}
		}
	}
}

func callsDuring(n *node, byStart []*Call) []*Call {
	first := sort.Search(len(byStart), func(i int) bool { return byStart[i].Start >= n.Start })
	end := sort.Search(len(byStart), func(i int) bool { return byStart[i].Start > n.End })
	return byStart[max(first, end-lookBack):end]
}

// listedCall chooses among identical calls one that is known to have failed, or else the first, since a retry follows a failure.
func listedCall(listed *record.Answer, calls, taken []*Call) (first *Call) {
	for _, call := range calls {
		switch {
		case call.Tool == nil || call.Tool.Action.Identity != listed.Listed || !sameName(listed.Called, call.Tool.Action.Called) || slices.Contains(taken, call):
		case call.Failed():
			return call
		case first == nil:
			first = call
		}
	}
	return first
}
