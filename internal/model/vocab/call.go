package vocab

// CallKind tells a model call from a tool call.
type CallKind uint8

// The values of CallKind.
const (
	CallKindNone CallKind = iota
	CallKindLLM
	CallKindTool
)

var callKindNames = names[CallKind]{
	"", "llm", "tool",
}

func (c CallKind) String() string { return callKindNames.of(c) }

// MarshalText implements encoding.TextMarshaler.
func (c CallKind) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *CallKind) UnmarshalText(text []byte) error { return callKindNames.parse(text, c) }

// Outcome is how a call ended.
type Outcome uint8

// The values of Outcome.
const (
	OutcomeNone Outcome = iota
	OutcomeOK
	OutcomeWarning // an LLM reply was cut off or filtered
	OutcomeError
	OutcomeUncertain // a write that may have happened
	OutcomeWaiting
	OutcomeDenied
	OutcomeCancelled
)

var outcomeNames = names[Outcome]{
	"", "ok", "warning", "error", "uncertain", "waiting", "denied", "cancelled",
}

func (o Outcome) String() string { return outcomeNames.of(o) }

// MarshalText implements encoding.TextMarshaler.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (o *Outcome) UnmarshalText(text []byte) error { return outcomeNames.parse(text, o) }

// Outcomes lists every Outcome but the zero value.
func Outcomes() []Outcome { return outcomeNames.all() }

// Failed reports whether a tool call with this outcome needs a resolution.
func (o Outcome) Failed() bool { return o == OutcomeError || o == OutcomeUncertain }

// Cause is why a call failed or warned.
type Cause uint8

// The values of Cause.
const (
	CauseNone Cause = iota
	CauseStatus
	CauseResult
	CauseExitCode
	CauseInvalidArguments
	CauseRejected
	CauseTimeout
	CauseRateLimit
	CauseTruncated
	CauseFiltered
)

var causeNames = names[Cause]{
	"", "status", "result", "exit_code", "invalid_arguments", "rejected", "timeout", "rate_limit", "truncated", "filtered",
}

func (c Cause) String() string { return causeNames.of(c) }

// MarshalText implements encoding.TextMarshaler.
func (c Cause) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Cause) UnmarshalText(text []byte) error { return causeNames.parse(text, c) }

// Effect is what a tool does to the world.
type Effect uint8

// The values of Effect.
const (
	EffectNone Effect = iota
	EffectRead
	EffectWrite
	EffectShell
)

var effectNames = names[Effect]{
	"", "read", "write", "shell",
}

func (e Effect) String() string { return effectNames.of(e) }

// MarshalText implements encoding.TextMarshaler.
func (e Effect) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Effect) UnmarshalText(text []byte) error { return effectNames.parse(text, e) }

// Resolution is what became of a failure. The values are in evidence order.
type Resolution uint8

// The values of Resolution.
const (
	ResolutionNone Resolution = iota
	ResolutionUnresolved
	ResolutionUnverified
	ResolutionRedone
	ResolutionTolerated
)

var resolutionNames = names[Resolution]{
	"", "unresolved", "unverified", "redone", "tolerated",
}

func (r Resolution) String() string { return resolutionNames.of(r) }

// MarshalText implements encoding.TextMarshaler.
func (r Resolution) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Resolution) UnmarshalText(text []byte) error { return resolutionNames.parse(text, r) }
