package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// summary says in one sentence why the run has its verdict.
func (d *draft) summary() string {
	r := &d.Report
	opening := "The run ended with "
	if d.provisional {
		opening = "The run so far has "
	}
	switch r.Reason {
	case vocab.ReasonCancelled:
		return "The run was cancelled"
	case vocab.ReasonUser:
		return "The run is waiting for a person" + listed(d.run.Pause.Calls)
	case vocab.ReasonEvent:
		return "The run is waiting for an event" + listed(d.run.Pause.Calls)
	case vocab.ReasonEvidenceLost:
		return "Some of the run's spans were not seen or not kept, so it cannot be judged"
	case vocab.ReasonLLMError:
		return "The last LLM call failed" + listed([]*assemble.Call{d.lastLLM})
	case vocab.ReasonRunError:
		return "The run itself ended in an error" + detail(&d.run.Top.Result)
	case vocab.ReasonDuplicateWrite:
		return "The run repeated " + vocab.Count(len(d.Duplicates), "write") + " that must happen once" + listed(d.Duplicates)
	case vocab.ReasonNeverEnded:
		return "The run went quiet, and no span marks its end"
	case vocab.ReasonUnresolvedAction:
		calls := d.unresolved(vocab.OutcomeError)
		return opening + vocab.Count(len(calls), "failed action") + " it did not redo" + listed(calls)
	case vocab.ReasonUnknownEffect:
		calls := d.unresolved(vocab.OutcomeUncertain)
		return opening + vocab.Count(len(calls), "write") + " that may or may not have happened" + listed(calls)
	case vocab.ReasonUnverifiedRedo:
		calls := d.FailedCalls(vocab.ResolutionUnverified)
		return "Nothing shows whether a later success redid " + vocab.Count(len(calls), "failed action") + listed(calls)
	case vocab.ReasonToolNotRecorded:
		if d.unarrived > 0 {
			return "The telemetry of " + vocab.Count(d.unarrived, "tool call") + " did not arrive in time"
		}
		return "The model asked for " + vocab.Count(r.Tool.Unrecorded, "tool call") + " that no span records"
	case vocab.ReasonUnreadableResult:
		return d.unreadableSummary()
	case vocab.ReasonNoAnswer:
		return d.noAnswer()
	case vocab.ReasonLoop:
		return "The same call failed again and again and never succeeded" + listed([]*assemble.Call{d.loop()})
	case vocab.ReasonEndedOnFailure:
		return "The last tool call failed" + listed([]*assemble.Call{d.lastTool})
	case vocab.ReasonTruncated:
		return "The last LLM reply was cut off"
	case vocab.ReasonFiltered:
		return "The last LLM reply was filtered"
	case vocab.ReasonNoTelemetry:
		return "No LLM call and no tool call was recorded"
	case vocab.ReasonPartialTelemetry:
		return "Tool calls were recorded, but no LLM call"
	case vocab.ReasonMovedOn:
		calls := d.FailedCalls(vocab.ResolutionTolerated)
		return "The run moved on from " + vocab.Count(len(calls), "failed call") + " it did not have to redo" + listed(calls)
	case vocab.ReasonRedone:
		if calls := d.FailedCalls(vocab.ResolutionRedone); len(calls) > 0 {
			return "The run redid " + vocab.Count(len(calls), "failed call") + listed(calls)
		}
		return "The run recovered from " + vocab.Count(r.LLM.Error, "failed LLM call")
	default:
		return "Nothing failed in " + vocab.Count(r.LLM.Calls, "LLM call") + " and " + vocab.Count(r.Tool.Calls, "tool call")
	}
}

const maxListed = 3

// listed names the latest few calls, without repeating itself.
func listed(calls []*assemble.Call) string {
	var names []string
	for _, call := range slices.Backward(calls) {
		name := cmp.Or(call.Name(), "unnamed model")
		if call.Tool != nil && call.Tool.Action.Target.Excerpt != "" {
			name += " " + call.Tool.Action.Target.Excerpt
		}
		if name += detail(&call.Result); slices.Contains(names, name) {
			continue
		}
		if len(names) == maxListed {
			return ": " + strings.Join(names, ", ") + " and more"
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return ""
	}
	return ": " + strings.Join(names, ", ")
}

func detail(result *record.Result) string {
	text := result.Cause.Words(int64(result.ExitCode))
	if result.Cause != vocab.CauseExitCode || result.ExitCode == 0 {
		text = cmp.Or(result.Message, text)
	}
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}
