package classify

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
)

// surelyActs tells a tool that changes something from the other functions that a model's program calls.
func (t *tool) surelyActs() bool {
	if t.rule.Effect != vocab.EffectNone {
		return t.rule.Effect != vocab.EffectRead
	}
	return !t.Traits.Reads && t.Traits.Writes || t.Traits.Shell
}

// readProgram keeps the calls in a model's program that would have to be redone if they were never reached.
func (w *Worker) readProgram(llm *record.LLM, calls []dialect.Call) {
	for i := range calls {
		var request record.Request
		if w.readAction(&request.Action, &calls[i]).surelyActs() {
			breakAction(&request.Action, calls[i].Tool)
			w.requests = append(w.requests, request)
			llm.Requests = w.requests
		}
	}
}

// readFailedCode is for a model's program that threw outside any tool. If it was
// about to call one that acts, that call failed. Any other error need not be redone.
func (w *Worker) readFailedCode(action *record.Action, callee *tool, obs *dialect.Observation) *tool {
	acts := callee.surelyActs()
	if !acts {
		callee = w.readAction(action, &dialect.Call{Tool: obs.Interpreter})
	}
	breakAction(action, obs.Ending.Message)
	action.Explores = !acts
	return callee
}
