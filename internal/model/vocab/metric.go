package vocab

import "slices"

// Metric is a metric that tallies add to. Its text is the name without the prefix.
type Metric string

// The values of Metric.
const (
	MetricNone                 Metric = ""
	MetricRuns                 Metric = "runs"
	MetricFailures             Metric = "failures"
	MetricToolCalls            Metric = "tool.calls"
	MetricToolDuplicates       Metric = "tool.duplicates"
	MetricLLMCalls             Metric = "llm.calls"
	MetricLLMTokens            Metric = "llm.tokens"
	MetricInteractions         Metric = "interactions"
	MetricRunDuration          Metric = "run.duration"
	MetricVersionRuns          Metric = "version.runs"
	MetricCheckpointFailedRuns Metric = "checkpoint.failed_runs"
)

var metricValues = []Metric{
	MetricRuns, MetricFailures, MetricToolCalls, MetricToolDuplicates, MetricLLMCalls,
	MetricLLMTokens, MetricInteractions, MetricRunDuration, MetricVersionRuns, MetricCheckpointFailedRuns,
}

// Values implements Enum.
func (Metric) Values() []Metric { return metricValues }

func (m Metric) String() string { return string(m) }

// Metrics lists every Metric but the zero value.
func Metrics() []Metric { return slices.Clone(metricValues) }

// TokenType is a class of tokens. Input includes both cache classes.
type TokenType string

// The values of TokenType.
const (
	TokenTypeNone       TokenType = ""
	TokenTypeInput      TokenType = "input"
	TokenTypeOutput     TokenType = "output"
	TokenTypeCacheRead  TokenType = "cache_read"
	TokenTypeCacheWrite TokenType = "cache_write"
)

var tokenTypeValues = []TokenType{
	TokenTypeInput, TokenTypeOutput, TokenTypeCacheRead, TokenTypeCacheWrite,
}

// Values implements Enum.
func (TokenType) Values() []TokenType { return tokenTypeValues }

func (t TokenType) String() string { return string(t) }
