package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// hint tells the user how to get rid of an unknown verdict.
func (d *draft) hint() string {
	switch d.Report.Reason {
	case vocab.ReasonEvidenceLost:
		return lossHints[d.loss]
	case vocab.ReasonNeverEnded:
		return "End and export the agent's span on every exit, or raise idle_timeout if calls are slower than it"
	case vocab.ReasonUnknownEffect:
		return "Check whether the write happened, and have the tool report it in runfailure.call.declared"
	case vocab.ReasonUnverifiedRedo:
		if d.doubts(hiddenTarget) {
			return "Record tool arguments, or set runfailure.call.target"
		}
		if d.doubts(otherAction) {
			return "Give the tool a target rule, to say which arguments make two calls the same action"
		}
		if d.doubts(narrowed) {
			return "Rerun checks without flags that leave tests out, such as -k or --ignore"
		}
		if d.doubts(otherRules) {
			return lossHints[vocab.LossRules]
		}
		return "Run checks without a pipe, || or ; after them, so that their exit code shows"
	case vocab.ReasonToolNotRecorded:
		if d.unarrived > 0 {
			return flushHint
		}
		if hint := unrecordedHints[d.run.Dialect]; hint != "" {
			return hint
		}
		return "Record a span for each tool call, and mark approvals with runfailure.interaction.id and .state"
	case vocab.ReasonUnreadableResult:
		return d.unreadableHint()
	case vocab.ReasonNoTelemetry:
		return "Instrument the agent's LLM and tool calls, and send their spans to this collector"
	case vocab.ReasonPartialTelemetry:
		if d.isLoneTool() {
			return "Pass the agent's trace context to its tool calls, or give them its runfailure.run.id"
		}
		return "Instrument the agent's LLM calls, and send their spans to this collector"
	default:
		return ""
	}
}

func (d *draft) doubts(why proof) bool {
	return slices.ContainsFunc(d.Failures, func(f Failure) bool { return f.doubt == why })
}

// unrecordedHints are by dialect, for programs whose users cannot add a span.
var unrecordedHints = map[string]string{
	"claude-code": "A missed edit or an invalid call shows only with ENABLE_BETA_TRACING_DETAILED=1, BETA_TRACING_ENDPOINT and OTEL_LOG_USER_PROMPTS=1",
	"qwen-code":   "A refused or invalid call shows only in the logs: put run_failure in the logs pipeline",
}

var lossHints = map[vocab.Loss]string{
	vocab.LossMemory:    "Raise memory_limit_mib",
	vocab.LossCalls:     "Raise max_calls_per_run",
	vocab.LossDuration:  "Raise max_run_duration",
	vocab.LossRestart:   "Set storage, so that open runs outlast a restart of the collector",
	vocab.LossJournal:   "Look in the collector's log for why its journal was damaged",
	vocab.LossRebalance: "Kafka offsets were skipped: set group_instance_id and storage, and filter no spans between the Kafka receiver and run_failure",
	vocab.LossTenants:   "Raise metadata_cardinality_limit",
	vocab.LossRules:     "The tool rules changed during the run: use runfailure check on its traces to judge it by one set",
	vocab.LossExpired:   "The run went on after most of it was forgotten: raise late_window, and memory_limit_mib if ended runs are evicted",
}
