package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// reply says what the model told its user after the last failure that it left unresolved.
func (d *draft) reply() vocab.Reply {
	unresolved := d.FailedCalls(vocab.ResolutionUnresolved)
	if len(unresolved) == 0 {
		return vocab.ReplyNone
	}
	failure := unresolved[len(unresolved)-1]
	reply := vocab.ReplyNone
	for i := range slices.Backward(d.run.Calls) {
		call := &d.run.Calls[i]
		if call.LLM == nil || call.LLM.Said == record.SaidUnrecorded {
			continue
		}
		switch isAfter := call.Start >= failure.End && call.Span != failure.Span; {
		case isAfter && call.LLM.Said == record.SaidFailure:
			return vocab.ReplyAdmits
		case isAfter && call == d.lastLLM && call.LLM.Said == record.SaidSuccess:
			reply = vocab.ReplyClaimsSuccess
		case reply == vocab.ReplyNone:
			reply = vocab.ReplyUnclear
		}
	}
	return reply
}
