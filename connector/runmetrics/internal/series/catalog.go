package series

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// AttrInstance is the resource attribute that names the writer of a series.
const AttrInstance = "service.instance.id"

type label string

// Labels that any metric can have.
const (
	labelService  = "service.name"
	labelAgent    = "gen_ai.agent.name"
	labelTenant   = "tenant"
	labelOverflow = "otel.metric.overflow"
)

// Labels of single metrics.
const (
	labelTool       label = "gen_ai.tool.name"
	labelModel      label = "gen_ai.request.model"
	labelVerdict    label = "verdict"
	labelReason     label = "reason"
	labelSilent     label = "silent"
	labelCause      label = "cause"
	labelResolution label = "resolution"
	labelOutcome    label = "outcome"
	labelCertain    label = "certain"
	labelType       label = "type"
	labelState      label = "state"
	labelCategory   label = "category"
	labelReply      label = "reply"
	labelVersion    label = "service.version"
)

// yielding are the labels that a dimension of the same name replaces. A config
// could have such a dimension before they were built in.
var yielding = []label{labelCategory, labelReply, labelVersion}

type definition struct {
	unit, description string
	labels            []label
	// oftenRetracted gives each series its .retracted twin from the start, so
	// that a query can subtract one from the other.
	oftenRetracted bool
}

var catalog = map[vocab.Metric]definition{
	vocab.MetricRuns: {
		unit: "{run}", description: "Verdicts given to agent runs.",
		labels: []label{labelVerdict, labelReason, labelSilent, labelReply}, oftenRetracted: true,
	},
	vocab.MetricFailures: {
		unit: "{failure}", description: "Failed tool calls, by what became of them.",
		labels: []label{labelTool, labelCause, labelCategory, labelResolution}, oftenRetracted: true,
	},
	vocab.MetricToolCalls: {
		unit: "{call}", description: "Tool calls of judged runs.",
		labels: []label{labelTool, labelOutcome},
	},
	vocab.MetricToolDuplicates: {
		unit: "{call}", description: "Writes that happened twice, or may have.",
		labels: []label{labelTool, labelCertain},
	},
	vocab.MetricLLMCalls: {
		unit: "{call}", description: "LLM calls of judged runs.",
		labels: []label{labelModel, labelOutcome},
	},
	vocab.MetricLLMTokens: {
		unit: "{token}", description: "Tokens, by the verdict that first reported them. Input includes both cache types.",
		labels: []label{labelModel, labelType, labelVerdict},
	},
	vocab.MetricInteractions: {
		unit: "{interaction}", description: "Requests to a person, and their outcomes.",
		labels: []label{labelState},
	},
	vocab.MetricRunDuration: {
		unit: "s", description: "Duration of a run at its first verdict.",
		labels: []label{labelVerdict},
	},
	// A metric of its own, so that frequent deploys cannot push runfailure.runs into overflow.
	vocab.MetricVersionRuns: {
		unit: "{run}", description: "Verdicts given to the runs of each version of a service.",
		labels: []label{labelVersion, labelVerdict}, oftenRetracted: true,
	},
	vocab.MetricCheckpointFailedRuns: {
		unit: "{run}", description: "Runs that failed a checkpoint, by the verdict that they ended with.",
		labels: []label{labelVerdict}, oftenRetracted: true,
	},
}

// durationBounds reach from a chat turn to the default max_run_duration.
var durationBounds = []float64{1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 4 * 3600, 24 * 3600}

// direction tells a metric from its .retracted twin.
type direction uint8

const (
	added direction = iota
	retracted
)

func metricName(metric vocab.Metric, dir direction) string {
	if dir == retracted {
		return wire.Prefix + metric.String() + ".retracted"
	}
	return wire.Prefix + metric.String()
}

func metricDescription(metric vocab.Metric, dir direction) string {
	if dir == retracted {
		return "The part of " + metricName(metric, added) + " that later revisions took back."
	}
	return catalog[metric].description
}

// ReservedLabels lists the built-in labels that no dimension may be named like.
func ReservedLabels() []string {
	names := []string{labelService, labelAgent, labelTenant, labelOverflow}
	for _, definition := range catalog {
		for _, label := range definition.labels {
			if !slices.Contains(yielding, label) {
				names = append(names, string(label))
			}
		}
	}
	return names
}

// ownLabels blanks the fields that the metric has no label for, which would
// otherwise make two series that look the same.
func (s *Settings) ownLabels(all report.Series) report.Series {
	own := report.Series{Metric: all.Metric}
	for _, label := range catalog[all.Metric].labels {
		if s.replaces(label) {
			continue
		}
		switch label {
		case labelTool, labelModel, labelVersion:
			own.Name = labelValue(all.Name)
		case labelVerdict:
			own.Verdict = all.Verdict
		case labelReason:
			own.Reason = all.Reason
		case labelSilent:
			own.Silent = all.Silent
		case labelCause:
			own.Cause = all.Cause
		case labelCategory:
			own.Category = all.Category
		case labelReply:
			own.Reply = all.Reply
		case labelResolution:
			own.Resolution = all.Resolution
		case labelOutcome:
			own.Outcome = all.Outcome
		case labelCertain:
			own.Certain = all.Certain
		case labelType:
			own.TokenType = all.TokenType
		case labelState:
			own.State = all.State
		}
	}
	return own
}

// replaces reports whether a dimension takes the place of a label.
func (s *Settings) replaces(own label) bool {
	return slices.Contains(yielding, own) && slices.ContainsFunc(s.Dimensions, func(d Dimension) bool {
		return PrometheusLabel(d.Name) == PrometheusLabel(string(own))
	})
}
