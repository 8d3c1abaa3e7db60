package assemble

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Interactions counts a run's requests to a person. Each reaches a state once,
// however many spans say so.
type Interactions struct {
	ByState        map[vocab.Interaction]int64
	ModifiedFields int64

	// Open is the number of requests that have no outcome.
	Open int64
}

// withheld is how many calls never ran because a person has not allowed them,
// leaving out those that the run's own calls show.
func (i *Interactions) withheld(calls []Call) int {
	n := int(i.Open + i.ByState[vocab.InteractionDenied])
	for _, call := range calls {
		if call.Result.Outcome == vocab.OutcomeWaiting || call.Result.Outcome == vocab.OutcomeDenied {
			n--
		}
	}
	return max(0, n)
}

func countInteractions(records []*record.Record) Interactions {
	var requested map[record.Hash]bool
	var outcomes map[record.Hash]record.Interaction
	for _, r := range records {
		step := r.Interaction
		if step.State == vocab.InteractionNone {
			continue
		}
		if requested == nil {
			requested, outcomes = map[record.Hash]bool{}, map[record.Hash]record.Interaction{}
		}
		_, decided := outcomes[step.ID]
		switch {
		case step.State == vocab.InteractionRequested:
			requested[step.ID] = true
		// Closing a request that was answered does not undo the answer.
		case !decided || step.State != vocab.InteractionClosed:
			outcomes[step.ID] = step
		}
	}
	if requested == nil {
		return Interactions{}
	}
	counts := Interactions{ByState: map[vocab.Interaction]int64{vocab.InteractionRequested: int64(len(requested))}}
	for id, outcome := range outcomes {
		delete(requested, id)
		counts.ByState[outcome.State]++
		counts.ModifiedFields += int64(outcome.ModifiedFields)
	}
	counts.Open = int64(len(requested))
	return counts
}
