package vocab

import "slices"

// Verdict is the judgement of a run, worst first.
type Verdict string

// The values of Verdict.
const (
	VerdictNone      Verdict = ""
	VerdictFailed    Verdict = "failed"
	VerdictUnknown   Verdict = "unknown"
	VerdictDegraded  Verdict = "degraded"
	VerdictWaiting   Verdict = "waiting"
	VerdictCancelled Verdict = "cancelled"
	VerdictRecovered Verdict = "recovered"
	VerdictClean     Verdict = "clean"
)

var verdictValues = []Verdict{
	VerdictFailed, VerdictUnknown, VerdictDegraded, VerdictWaiting, VerdictCancelled,
	VerdictRecovered, VerdictClean,
}

// Values implements Enum.
func (Verdict) Values() []Verdict { return verdictValues }

func (v Verdict) String() string { return string(v) }

// Verdicts lists every Verdict but the zero value.
func Verdicts() []Verdict { return slices.Clone(verdictValues) }

// Clears reports whether the verdict is an all-clear.
func (v Verdict) Clears() bool { return v == VerdictClean || v == VerdictRecovered }

// Reason is the row of the verdict table that held.
type Reason string

// The values of Reason.
const (
	ReasonNone             Reason = ""
	ReasonCancelled        Reason = "cancelled"
	ReasonUser             Reason = "user"
	ReasonEvent            Reason = "event"
	ReasonEvidenceLost     Reason = "evidence_lost"
	ReasonLLMError         Reason = "llm_error"
	ReasonRunError         Reason = "run_error"
	ReasonDuplicateWrite   Reason = "duplicate_write"
	ReasonNeverEnded       Reason = "never_ended"
	ReasonUnresolvedAction Reason = "unresolved_action"
	ReasonUnknownEffect    Reason = "unknown_effect"
	ReasonUnverifiedRedo   Reason = "unverified_redo"
	ReasonToolNotRecorded  Reason = "tool_not_recorded"
	ReasonLoop             Reason = "loop"
	ReasonEndedOnFailure   Reason = "ended_on_failure"
	ReasonTruncated        Reason = "truncated"
	ReasonFiltered         Reason = "filtered"
	ReasonNoTelemetry      Reason = "no_telemetry"
	ReasonPartialTelemetry Reason = "partial_telemetry"
	ReasonMovedOn          Reason = "moved_on"
	ReasonRedone           Reason = "redone"
	ReasonClean            Reason = "clean"
	ReasonNoAnswer         Reason = "no_answer"
	ReasonUnreadableResult Reason = "unreadable_result"
)

var reasonValues = []Reason{
	ReasonCancelled, ReasonUser, ReasonEvent, ReasonEvidenceLost, ReasonLLMError,
	ReasonRunError, ReasonDuplicateWrite, ReasonNeverEnded, ReasonUnresolvedAction, ReasonUnknownEffect,
	ReasonUnverifiedRedo, ReasonToolNotRecorded, ReasonLoop, ReasonEndedOnFailure, ReasonTruncated,
	ReasonFiltered, ReasonNoTelemetry, ReasonPartialTelemetry, ReasonMovedOn, ReasonRedone,
	ReasonClean, ReasonNoAnswer, ReasonUnreadableResult,
}

// Values implements Enum.
func (Reason) Values() []Reason { return reasonValues }

func (r Reason) String() string { return string(r) }

// Reasons lists every Reason but the zero value.
func Reasons() []Reason { return slices.Clone(reasonValues) }

// ClosedBy is what made the processor judge a run.
type ClosedBy string

// The values of ClosedBy.
const (
	ClosedByNone     ClosedBy = ""
	ClosedByRoot     ClosedBy = "root"
	ClosedByTop      ClosedBy = "top"
	ClosedByIdle     ClosedBy = "idle"
	ClosedByLimit    ClosedBy = "limit"
	ClosedByShutdown ClosedBy = "shutdown"
)

var closedByValues = []ClosedBy{
	ClosedByRoot, ClosedByTop, ClosedByIdle, ClosedByLimit, ClosedByShutdown,
}

// Values implements Enum.
func (ClosedBy) Values() []ClosedBy { return closedByValues }

func (c ClosedBy) String() string { return string(c) }

// Coverage is which kinds of call were recorded.
type Coverage string

// The values of Coverage.
const (
	CoverageUnset     Coverage = ""
	CoverageBoth      Coverage = "both"
	CoverageLLMOnly   Coverage = "llm_only"
	CoverageToolsOnly Coverage = "tools_only"
	CoverageNone      Coverage = "none"
	CoverageLost      Coverage = "lost"
)

var coverageValues = []Coverage{
	CoverageBoth, CoverageLLMOnly, CoverageToolsOnly, CoverageNone, CoverageLost,
}

// Values implements Enum.
func (Coverage) Values() []Coverage { return coverageValues }

func (c Coverage) String() string { return string(c) }

// Interaction is the state of a request to a person.
type Interaction string

// The values of Interaction.
const (
	InteractionNone      Interaction = ""
	InteractionRequested Interaction = "requested"
	InteractionApproved  Interaction = "approved"
	InteractionModified  Interaction = "modified"
	InteractionDenied    Interaction = "denied"
	InteractionAnswered  Interaction = "answered"
	InteractionClosed    Interaction = "closed"
)

var interactionValues = []Interaction{
	InteractionRequested, InteractionApproved, InteractionModified, InteractionDenied, InteractionAnswered,
	InteractionClosed,
}

// Values implements Enum.
func (Interaction) Values() []Interaction { return interactionValues }

func (i Interaction) String() string { return string(i) }
