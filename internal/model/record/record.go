// Package record defines what a span leaves behind: plain, bounded values with
// no prompt, argument or result in them.
package record

import (
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Kind is the part that a span plays in a run.
type Kind uint8

// The values of Kind. The journal stores their numbers.
const (
	// KindPlain is HTTP, database and other spans. They give ancestry only.
	KindPlain Kind = iota
	// KindStep is a framework's own span, such as a graph node. It can carry
	// answers, a pause or the requests of the model call in it, but does not make its trace a run.
	KindStep
	// KindSignal is any other span with a runfailure.* input attribute.
	KindSignal
	KindAgent
	KindLLM
	KindTool
	// KindToolPart holds the outcome of the tool span above it.
	KindToolPart
	// KindIgnoredTool is a tool span that the user's ignore holds for. It is no
	// evidence, but it does account for the model's request.
	KindIgnoredTool
	// KindToolNote tells of a tool call, in a log record or on a span beside the call's. It is the call if that has no span.
	KindToolNote
	// KindLLMNote tells of a model call's prompt or reply.
	KindLLMNote
)

// IsNote reports whether a record of this kind adds to another.
func (k Kind) IsNote() bool { return k == KindToolNote || k == KindLLMNote }

// MakesRun reports whether a span of this kind is enough to deserve a verdict.
func (k Kind) MakesRun() bool { return k == KindSignal || k == KindAgent || k.IsCall() }

// IsCall reports whether a span of this kind is a call, or a part of one.
func (k Kind) IsCall() bool { return k == KindLLM || k == KindTool || k == KindToolPart }

// IsBackground reports whether a span of this kind only stands around the agent's own.
func (k Kind) IsBackground() bool { return k == KindPlain || k == KindStep }

// CanEnd reports whether a span of this kind can end so. Only a tool is denied or given bad arguments, and a model never waits.
func (k Kind) CanEnd(outcome vocab.Outcome, cause vocab.Cause) bool {
	if outcome == vocab.OutcomeDenied || cause == vocab.CauseInvalidArguments {
		return k == KindTool || k == KindToolPart
	}
	return outcome != vocab.OutcomeWaiting || k != KindLLM
}

// Time is nanoseconds since the Unix epoch, on the producer's clock.
type Time uint64

// Record is one span or log record.
type Record struct {
	Trace      vocab.TraceID
	ID, Parent vocab.SpanID
	// End is never before Start.
	Start, End Time
	Kind       Kind
	Role       Role
	// Server is set for span kind SERVER.
	Server bool
	// Flags are the OTLP span flags.
	Flags      uint32
	TraceState string
	Resource   vocab.Packed
	// Service and Version are the resource's.
	Service, Version string
	// Copied holds the attributes named by copy_attributes.
	Copied vocab.Packed

	Dialect, RunID, Conversation, Agent string

	// Result is set on every kind, since any span may turn out to be the top span.
	Result Result
	// Resumes is set on a span that says it continues a paused run.
	Resumes bool
	// StepLimit is set on a span that says that a cap cut the agent's loop off.
	StepLimit bool
	// Stripped is set on a failed span that lost the attributes that would say what it is.
	Stripped bool

	Tool    Tool
	LLM     LLM
	Answers []Answer

	Interaction Interaction
	Progress    Progress

	// InSession is set when the record's run is not bounded by its trace, and has to be
	// looked for among the records of its conversation that are near it in time.
	InSession bool
	// Caller is the trace whose run this one works for, where a link says so and no parent does.
	Caller vocab.TraceID
	Turn   Turn
	// Logged is set for a log record. Its ID is a stand-in, as is its Trace if it has none, and its Parent is the span that it names.
	Logged bool

	// Loss says why other records of the same run may be missing.
	Loss vocab.Loss
	// Remnant is set on what stands for a run whose records were let go.
	Remnant bool
	// InFrame is set on a copy that only stands above a run, and is a part of none. It is not stored.
	InFrame bool
	// Answered is set on the mark that a checkpoint leaves in its run.
	Answered vocab.Verdict
	// Arrived is when the tracker took the record, on its own clock. Only timers read it.
	Arrived time.Duration
}

const (
	flagHasIsRemote = 0x100
	flagIsRemote    = 0x200
)

// HasRemoteParent reports whether the producer says that the parent is in another process.
func (r *Record) HasRemoteParent() bool {
	return r.Flags&(flagHasIsRemote|flagIsRemote) == flagHasIsRemote|flagIsRemote
}

// Result is how a span ended.
type Result struct {
	Outcome  vocab.Outcome
	Cause    vocab.Cause
	Basis    vocab.Basis
	Category vocab.Category
	// ExitCode and HTTPStatus are 0 when there is none.
	ExitCode, HTTPStatus int32
	// ErrorType is the name of a class.
	ErrorType string
	// ShowsError is set when a trace viewer already shows the span as failed.
	ShowsError bool
	// ForEvent is set when a waiting span waits for an event, not a person.
	ForEvent bool
	// StreamClosed is set when a span is cancelled only in that its reader stopped reading.
	StreamClosed bool
	Output       Output
	// Message is an excerpt, and empty unless excerpts are on.
	Message string
}

// Interaction is a step in a request to a person. State is zero when the span has none.
type Interaction struct {
	ID             Hash
	State          vocab.Interaction
	ModifiedFields uint32
}

// Progress is what the span says about the run's steps.
type Progress struct {
	Completed, Total       uint32
	HasCompleted, HasTotal bool
}
