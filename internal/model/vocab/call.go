package vocab

import "slices"

// CallKind tells a model call from a tool call.
type CallKind string

// The values of CallKind.
const (
	CallKindNone CallKind = ""
	CallKindLLM  CallKind = "llm"
	CallKindTool CallKind = "tool"
)

var callKindValues = []CallKind{
	CallKindLLM, CallKindTool,
}

// Values implements Enum.
func (CallKind) Values() []CallKind { return callKindValues }

func (c CallKind) String() string { return string(c) }

// Outcome is how a call ended.
type Outcome string

// The values of Outcome.
const (
	OutcomeNone      Outcome = ""
	OutcomeOK        Outcome = "ok"
	OutcomeWarning   Outcome = "warning" // an LLM reply was cut off or filtered
	OutcomeError     Outcome = "error"
	OutcomeUncertain Outcome = "uncertain" // a write that may have happened
	OutcomeWaiting   Outcome = "waiting"
	OutcomeDenied    Outcome = "denied"
	OutcomeCancelled Outcome = "cancelled"
)

var outcomeValues = []Outcome{
	OutcomeOK, OutcomeWarning, OutcomeError, OutcomeUncertain, OutcomeWaiting,
	OutcomeDenied, OutcomeCancelled,
}

// Values implements Enum.
func (Outcome) Values() []Outcome { return outcomeValues }

func (o Outcome) String() string { return string(o) }

// Outcomes lists every Outcome but the zero value.
func Outcomes() []Outcome { return slices.Clone(outcomeValues) }

// Failed reports whether a tool call with this outcome needs a resolution.
func (o Outcome) Failed() bool { return o == OutcomeError || o == OutcomeUncertain }

// Cause is why a call failed or warned.
type Cause string

// The values of Cause.
const (
	CauseNone             Cause = ""
	CauseStatus           Cause = "status"
	CauseResult           Cause = "result"
	CauseExitCode         Cause = "exit_code"
	CauseInvalidArguments Cause = "invalid_arguments"
	CauseRejected         Cause = "rejected"
	CauseTimeout          Cause = "timeout"
	CauseRateLimit        Cause = "rate_limit"
	CauseTruncated        Cause = "truncated"
	CauseFiltered         Cause = "filtered"
)

var causeValues = []Cause{
	CauseStatus, CauseResult, CauseExitCode, CauseInvalidArguments, CauseRejected,
	CauseTimeout, CauseRateLimit, CauseTruncated, CauseFiltered,
}

// Values implements Enum.
func (Cause) Values() []Cause { return causeValues }

func (c Cause) String() string { return string(c) }

// causesByPrecision runs from the cause that says least to the one that says most.
var causesByPrecision = []Cause{
	CauseStatus, CauseResult, CauseExitCode, CauseInvalidArguments, CauseRejected,
	CauseTimeout, CauseRateLimit, CauseTruncated, CauseFiltered,
}

// Sharpen returns whichever of two causes says more.
func (c Cause) Sharpen(other Cause) Cause {
	if c == CauseNone || slices.Index(causesByPrecision, other) > slices.Index(causesByPrecision, c) {
		return other
	}
	return c
}

// Vague reports whether the cause says no more than that the call failed.
func (c Cause) Vague() bool { return c == CauseNone || c == CauseStatus || c == CauseResult }

// Effect is what a tool does to the world.
type Effect string

// The values of Effect.
const (
	EffectNone  Effect = ""
	EffectRead  Effect = "read"
	EffectWrite Effect = "write"
	EffectShell Effect = "shell"
)

var effectValues = []Effect{
	EffectRead, EffectWrite, EffectShell,
}

// Values implements Enum.
func (Effect) Values() []Effect { return effectValues }

func (e Effect) String() string { return string(e) }

// Resolution is what became of a failure.
type Resolution string

// The values of Resolution.
const (
	ResolutionNone       Resolution = ""
	ResolutionUnresolved Resolution = "unresolved"
	ResolutionUnverified Resolution = "unverified"
	ResolutionRedone     Resolution = "redone"
	ResolutionTolerated  Resolution = "tolerated"
)

var resolutionValues = []Resolution{
	ResolutionUnresolved, ResolutionUnverified, ResolutionRedone, ResolutionTolerated,
}

// Values implements Enum.
func (Resolution) Values() []Resolution { return resolutionValues }

func (r Resolution) String() string { return string(r) }

// evidenceOrder puts first what needs a person most.
var evidenceOrder = []Resolution{ResolutionUnresolved, ResolutionUnverified, ResolutionRedone, ResolutionTolerated}

// CompareResolutions orders failures as the evidence lists them.
func CompareResolutions(a, b Resolution) int {
	return slices.Index(evidenceOrder, a) - slices.Index(evidenceOrder, b)
}
