// Package dialect reads spans. Each producer has one file that knows its
// attribute names and envelopes, and all of them fill in the same Observation.
package dialect

import (
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Observation is what one span says, in no producer's terms. Its strings may
// point into the span, and are neither bounded nor safe to show.
type Observation struct {
	// Kind is plain when no dialect knows the span.
	Kind                         record.Kind
	Dialect, Conversation, Agent string

	Role record.Role

	Ending Ending
	// Resumes is set on a span that says it continues a paused run.
	Resumes bool

	// Call and Result are set on tool spans. Result is outside the framework's
	// envelopes, but may still be an MCP result.
	Call   Call
	Result Payload
	// Interpreter names the tool that ran a model's program, on a span that says that it threw.
	// Call.Tool is then what the failing statement calls, which may be no tool.
	Interpreter string
	// ExitCode is one that the producer states outside the result.
	ExitCode    int64
	HasExitCode bool
	// ResultSwitch is set on the tool spans of a producer that never marks a failure.
	// It names the setting that records results, for the hint when there is none.
	ResultSwitch string
	// OutputSwitch is the same for a producer that marks a command by its exit code, which a pipe can mask.
	OutputSwitch string

	// Reply is the text of a model's reply, or an agent's final output. It may still be in JSON quotes.
	Reply Payload
	// StepLimit is set on a span that says that a cap cut the agent's loop off.
	StepLimit bool
	// Stripped is set on a failed span that lost the attributes that would say what it is.
	Stripped bool

	// Model, Finish, Usage and Requests are set on LLM spans. A step or an agent has those
	// of the LLM call inside it, where that call's span may leave them out.
	Model      string
	ResponseID string
	Finish     Finish
	Usage      record.Usage
	Requests   []Call

	Answers []Answer
	// Retries is the number of a model call's failed attempts that have no span.
	Retries int64

	// Note is set when this is not the call, but tells of it. Duration is the call's, where a log record gives it.
	Note     bool
	Duration time.Duration
	// AwaitsLog is set on a tool span that leaves something to a log record.
	AwaitsLog bool
	// Running is set when a command goes on after its call. Job names it, there and on the calls that collect its outcome.
	Running bool
	Job     string

	// Turn, InSession and Caller say which run a span belongs to, where its trace does not. See record.Record.
	Turn      Turn
	InSession bool
	Caller    vocab.TraceID
}

// Turn is record.Turn before its ID is hashed.
type Turn struct {
	ID    string
	Part  record.Part
	Aside bool
}

// Ending is how a span ended, leaving aside what a tool's result says.
type Ending struct {
	// Outcome is ok, error, waiting, denied or cancelled. An error may yet turn out,
	// by its Type or Message, to be a pause, a denial or an abort.
	Outcome vocab.Outcome
	// Cause is set where the producer states one, such as invalid_arguments.
	Cause vocab.Cause
	// ShowsError is set for status Error, or the producer's own equivalent.
	ShowsError bool
	// ForEvent is set when a waiting span waits for an event, not a person.
	ForEvent bool
	// Type and Message describe an error.
	Type, Message string
	// Caught is the type of an exception on a span that did not fail. It counts only if it is a pause.
	Caught string
}

// Call is a tool call, as a span records it or as a model asks for it.
type Call struct {
	// Tool is empty when the span does not name it.
	Tool, ID  string
	Arguments Payload
}

// Payload is arguments or a result.
type Payload struct {
	// Text is JSON, a Python repr or plain text. Blank arguments mean {}.
	Text string
	// Recorded is false when the telemetry left the payload out or redacted it.
	Recorded bool
	// Cut is set when the telemetry is known to have shortened it.
	Cut bool
	// Bare is set when Text is the value of a tool's only argument, without its name.
	Bare bool
}

// Finish is the class of an LLM call's finish reason.
type Finish uint8

// The values of Finish. When a reply has several, the later one here wins.
const (
	FinishUnknown Finish = iota
	FinishNormal
	FinishTools
	FinishTruncated
	FinishFiltered
	FinishCancelled
	FinishError
)

// Answer is what one span says about a tool call that is not its own, as a prompt does.
type Answer struct {
	Call
	// Result is read as it would be on the call's span.
	Result Payload
	// Outcome, Cause and Message are set only where the producer states them.
	Outcome vocab.Outcome
	Cause   vocab.Cause
	Message string
	// InInput is set when the answer was known at the span's start.
	InInput bool
	// Final is set when the call only hands over the run's structured output.
	Final bool
	// Listed is set when the span lists the calls below it that failed, by tool and arguments.
	Listed bool
}

// UnreadRequests is the Tool of the one request that stands for all those past record.MaxRequests.
const UnreadRequests = "(unread)"
