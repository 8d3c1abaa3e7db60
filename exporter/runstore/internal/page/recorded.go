package page

import (
	"cmp"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// statement says how much of the run the verdict rests on.
type statement struct {
	Heading, Text string
	// Reassures is set only for a run that was fully recorded and had no failure.
	Reassures bool
}

// Recorded is nil for a fully recorded run whose verdict and failures speak for it.
func (v runView) Recorded() *statement {
	llm, tools := plural(v.LLM.Calls, "LLM call"), plural(v.Tool.Calls, "tool call")
	switch {
	case v.Coverage == vocab.CoverageNone:
		return &statement{Heading: "Nothing was recorded", Text: "The run has no span for an LLM call or a tool call, so a failed call could not have been seen."}
	case v.Coverage == vocab.CoverageLLMOnly:
		return &statement{Heading: "Only LLM calls were recorded", Text: llm + " and no tool call. If the agent used tools, their failures could not have been seen."}
	case v.Coverage == vocab.CoverageToolsOnly:
		return &statement{Heading: "Only tool calls were recorded", Text: tools + " and no LLM call. A failure of the model could not have been seen."}
	case v.Coverage == vocab.CoverageLost || v.Loss != "":
		return &statement{Heading: "Part of this run was lost", Text: lossCause(v.Loss) + "The counts on this page cover only what the collector kept. More may have failed."}
	case v.Coverage == vocab.CoverageBoth && v.Verdict == vocab.VerdictClean && !v.Outdated && v.Tool.Unread == 0:
		return &statement{Heading: "Recorded, and nothing failed", Text: llm + " and " + tools + ". This is no proof that the task was solved.", Reassures: true}
	}
	return nil
}

var lossWords = map[vocab.Loss]string{
	vocab.LossMemory:    "The processor reached memory_limit_mib",
	vocab.LossCalls:     "The run passed max_calls_per_run",
	vocab.LossDuration:  "The run passed max_run_duration",
	vocab.LossRestart:   "The collector stopped or started during the run, with no journal",
	vocab.LossJournal:   "The journal was damaged",
	vocab.LossRebalance: "The run's Kafka partition moved to another collector",
	vocab.LossTenants:   "The processor reached metadata_cardinality_limit",
	vocab.LossExpired:   "More of the run came after its records were let go",
	vocab.LossRules:     "The rules changed between two calls of a tool that may run only once",
}

func lossCause(loss vocab.Loss) string {
	if loss == vocab.LossNone {
		return ""
	}
	return cmp.Or(lossWords[loss], "The processor lost evidence") + " (loss: " + loss.String() + "). "
}
