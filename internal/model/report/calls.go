package report

import "github.com/runfailure/runfailure/internal/model/vocab"

// Failure is one entry of the evidence.
type Failure struct {
	// SpanID is that of the model's reply when the call has no span.
	SpanID vocab.SpanID `json:"span_id"`
	// TraceID is set when the call is not in the trace of the verdict span.
	TraceID           vocab.TraceID    `json:"trace_id,omitzero"`
	Tool              string           `json:"tool"`
	Outcome           vocab.Outcome    `json:"outcome"`
	Cause             vocab.Cause      `json:"cause"`
	ExitCode          int64            `json:"exit_code,omitempty"`
	Category          vocab.Category   `json:"category,omitempty"`
	HTTPStatus        int64            `json:"http_status,omitempty"`
	ErrorType         string           `json:"error_type,omitempty"`
	Resolution        vocab.Resolution `json:"resolution"`
	RedoneBy          vocab.SpanID     `json:"redone_by,omitzero"`
	ChangedArguments  []string         `json:"changed_arguments,omitempty"`
	PossibleDuplicate bool             `json:"possible_duplicate,omitempty"`
	// Offset and RedoneByOffset are in seconds from the start of the run. The first release did not set them.
	Offset         *float64 `json:"offset,omitempty"`
	RedoneByOffset *float64 `json:"redone_by_offset,omitempty"`
	RedoneByTool   string   `json:"redone_by_tool,omitempty"`
	// RedoneByTraceID is set when the redo is not in the trace of the verdict span.
	RedoneByTraceID vocab.TraceID `json:"redone_by_trace_id,omitzero"`
	// Rule is the glob of the user's rule, where one had a say.
	Rule string `json:"rule,omitempty"`
	// Target and Message are excerpts.
	Target  string `json:"target,omitempty"`
	Message string `json:"message,omitempty"`
}

// ProblemDetail is the part of a problem that the rest of its report does not say.
type ProblemDetail struct {
	ID         string         `json:"id"`
	Tool       string         `json:"tool,omitempty"`
	Category   vocab.Category `json:"category"`
	ErrorType  string         `json:"error_type,omitempty"`
	HTTPStatus int64          `json:"http_status,omitempty"`
	// Message is an excerpt with its values masked.
	Message string `json:"message,omitempty"`
}

// Trajectory is the first max_trajectory calls of a run, in order.
type Trajectory struct {
	Calls []Call `json:"calls,omitempty"`
	// Truncated is set when the run had more calls. It is never set when
	// max_trajectory is 0: then there is no trajectory at all.
	Truncated bool `json:"truncated"`
}

// Call is one entry of the trajectory.
type Call struct {
	SpanID vocab.SpanID   `json:"span_id"`
	Kind   vocab.CallKind `json:"kind"`
	// Name is the tool or the model.
	Name string `json:"name"`
	// Offset from the start of the run, and Duration, are in seconds.
	Offset     float64        `json:"offset"`
	Duration   float64        `json:"duration"`
	Outcome    vocab.Outcome  `json:"outcome"`
	Cause      vocab.Cause    `json:"cause,omitempty"`
	ExitCode   int64          `json:"exit_code,omitempty"`
	Category   vocab.Category `json:"category,omitempty"`
	HTTPStatus int64          `json:"http_status,omitempty"`
	ErrorType  string         `json:"error_type,omitempty"`
	Effect     vocab.Effect   `json:"effect,omitempty"`

	Resolution vocab.Resolution `json:"resolution,omitempty"`
	RedoneBy   vocab.SpanID     `json:"redone_by,omitzero"`

	// These say how the call was read.
	Dialect      string             `json:"dialect,omitempty"`
	Basis        vocab.Basis        `json:"basis,omitempty"`
	TargetSource vocab.TargetSource `json:"target_source,omitempty"`
	// TargetArguments names the arguments that gave the target.
	TargetArguments []string `json:"target_arguments,omitempty"`
	// Explores is set for a shell command that is not a check.
	Explores     bool   `json:"explores,omitempty"`
	Rule         string `json:"rule,omitempty"`
	EffectByRule bool   `json:"effect_by_rule,omitempty"`

	// Target and Message are excerpts.
	Target  string `json:"target,omitempty"`
	Message string `json:"message,omitempty"`
}
