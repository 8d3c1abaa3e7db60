package vocab

// Metric is a metric that tallies add to. Its text is the name without the prefix.
type Metric uint8

// The values of Metric.
const (
	MetricNone Metric = iota
	MetricRuns
	MetricFailures
	MetricToolCalls
	MetricToolDuplicates
	MetricLLMCalls
	MetricLLMTokens
	MetricInteractions
	MetricRunDuration
)

var metricNames = names[Metric]{
	"", "runs", "failures", "tool.calls", "tool.duplicates", "llm.calls", "llm.tokens", "interactions", "run.duration",
}

func (m Metric) String() string { return metricNames.of(m) }

// MarshalText implements encoding.TextMarshaler.
func (m Metric) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Metric) UnmarshalText(text []byte) error { return metricNames.parse(text, m) }

// Metrics lists every Metric but the zero value.
func Metrics() []Metric { return metricNames.all() }

// TokenType is a class of tokens. Input includes both cache classes.
type TokenType uint8

// The values of TokenType.
const (
	TokenTypeNone TokenType = iota
	TokenTypeInput
	TokenTypeOutput
	TokenTypeCacheRead
	TokenTypeCacheWrite
)

var tokenTypeNames = names[TokenType]{
	"", "input", "output", "cache_read", "cache_write",
}

func (t TokenType) String() string { return tokenTypeNames.of(t) }

// MarshalText implements encoding.TextMarshaler.
func (t TokenType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *TokenType) UnmarshalText(text []byte) error { return tokenTypeNames.parse(text, t) }
