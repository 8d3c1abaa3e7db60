package vocab

// Verdict is the judgement of a run, worst first.
type Verdict uint8

// The values of Verdict.
const (
	VerdictNone Verdict = iota
	VerdictFailed
	VerdictUnknown
	VerdictDegraded
	VerdictWaiting
	VerdictCancelled
	VerdictRecovered
	VerdictClean
)

var verdictNames = names[Verdict]{
	"", "failed", "unknown", "degraded", "waiting", "cancelled", "recovered", "clean",
}

func (v Verdict) String() string { return verdictNames.of(v) }

// MarshalText implements encoding.TextMarshaler.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Verdict) UnmarshalText(text []byte) error { return verdictNames.parse(text, v) }

// Verdicts lists every Verdict but the zero value.
func Verdicts() []Verdict { return verdictNames.all() }

// Reason is the row of the verdict table that held.
type Reason uint8

// The values of Reason.
const (
	ReasonNone Reason = iota
	ReasonCancelled
	ReasonUser
	ReasonEvent
	ReasonEvidenceLost
	ReasonLLMError
	ReasonRunError
	ReasonDuplicateWrite
	ReasonNeverEnded
	ReasonUnresolvedAction
	ReasonUnknownEffect
	ReasonUnverifiedRedo
	ReasonToolNotRecorded
	ReasonLoop
	ReasonEndedOnFailure
	ReasonTruncated
	ReasonFiltered
	ReasonNoTelemetry
	ReasonPartialTelemetry
	ReasonMovedOn
	ReasonRedone
	ReasonClean
)

var reasonNames = names[Reason]{
	"", "cancelled", "user", "event", "evidence_lost", "llm_error", "run_error", "duplicate_write", "never_ended", "unresolved_action", "unknown_effect", "unverified_redo", "tool_not_recorded", "loop", "ended_on_failure", "truncated", "filtered", "no_telemetry", "partial_telemetry", "moved_on", "redone", "clean",
}

func (r Reason) String() string { return reasonNames.of(r) }

// MarshalText implements encoding.TextMarshaler.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Reason) UnmarshalText(text []byte) error { return reasonNames.parse(text, r) }

// Reasons lists every Reason but the zero value.
func Reasons() []Reason { return reasonNames.all() }

// ClosedBy is what made the processor judge a run.
type ClosedBy uint8

// The values of ClosedBy.
const (
	ClosedByNone ClosedBy = iota
	ClosedByRoot
	ClosedByTop
	ClosedByIdle
	ClosedByLimit
	ClosedByShutdown
)

var closedByNames = names[ClosedBy]{
	"", "root", "top", "idle", "limit", "shutdown",
}

func (c ClosedBy) String() string { return closedByNames.of(c) }

// MarshalText implements encoding.TextMarshaler.
func (c ClosedBy) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *ClosedBy) UnmarshalText(text []byte) error { return closedByNames.parse(text, c) }

// Coverage is which kinds of call were recorded.
type Coverage uint8

// The values of Coverage.
const (
	CoverageUnset Coverage = iota
	CoverageBoth
	CoverageLLMOnly
	CoverageToolsOnly
	CoverageNone
	CoverageLost
)

var coverageNames = names[Coverage]{
	"", "both", "llm_only", "tools_only", "none", "lost",
}

func (c Coverage) String() string { return coverageNames.of(c) }

// MarshalText implements encoding.TextMarshaler.
func (c Coverage) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Coverage) UnmarshalText(text []byte) error { return coverageNames.parse(text, c) }

// Interaction is the state of a request to a person.
type Interaction uint8

// The values of Interaction.
const (
	InteractionNone Interaction = iota
	InteractionRequested
	InteractionApproved
	InteractionModified
	InteractionDenied
	InteractionAnswered
	InteractionClosed
)

var interactionNames = names[Interaction]{
	"", "requested", "approved", "modified", "denied", "answered", "closed",
}

func (i Interaction) String() string { return interactionNames.of(i) }

// MarshalText implements encoding.TextMarshaler.
func (i Interaction) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *Interaction) UnmarshalText(text []byte) error { return interactionNames.parse(text, i) }
