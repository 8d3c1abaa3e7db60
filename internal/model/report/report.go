// Package report defines a run's verdict as every component sees it. Its JSON
// form is the JSON report.
package report

import (
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Report is one revision of the verdict on one run.
type Report struct {
	Verdict  vocab.Verdict  `json:"verdict"`
	Reason   vocab.Reason   `json:"reason"`
	ClosedBy vocab.ClosedBy `json:"closed_by"`
	Revision int64          `json:"revision"`
	Silent   bool           `json:"silent"`
	Summary  string         `json:"summary"`
	Hint     string         `json:"hint,omitempty"`
	Reply    vocab.Reply    `json:"reply,omitempty"`
	Loss     vocab.Loss     `json:"loss,omitempty"`
	// Problems are the ids of what went wrong in a failed or degraded run.
	Problems []string `json:"problems,omitempty"`
	// ProblemDetails say what each of Problems stands for.
	ProblemDetails []ProblemDetail `json:"problem_details,omitempty"`
	// FirstVerdict is the span of the verdict that this one is, or revises. Revisions
	// can be compared only where it is equal. The first release did not set it.
	FirstVerdict vocab.SpanID `json:"first_verdict,omitzero"`
	// Attributes are those named by copy_attributes.
	Attributes map[string]string `json:"attributes,omitempty"`
	// Supersedes lists the run's earlier ids, and those
	// of its resumes. Their revisions were all lower than this one.
	Supersedes []string `json:"supersedes,omitempty"`
	// Tenant is empty without metadata_keys.
	Tenant   string         `json:"tenant,omitempty"`
	Coverage vocab.Coverage `json:"coverage"`

	Run          Run          `json:"run"`
	LLM          LLM          `json:"llm"`
	Tool         Tool         `json:"tool"`
	Writes       Writes       `json:"writes,omitzero"`
	Failures     Failures     `json:"failures"`
	Interactions Interactions `json:"interactions"`
	Checkpoints  Checkpoints  `json:"checkpoints"`
	Tokens       Tokens       `json:"tokens"`
	// Cost is nil when it is not known.
	Cost *float64 `json:"cost,omitempty"`

	// Evidence is never nil.
	Evidence   []Failure  `json:"evidence"`
	Trajectory Trajectory `json:"trajectory,omitzero"`
}

// Run says which run this is.
type Run struct {
	ID             string        `json:"id"`
	TraceID        vocab.TraceID `json:"trace_id"`
	ConversationID string        `json:"conversation_id,omitempty"`
	Agent          string        `json:"agent,omitempty"`
	Service        string        `json:"service,omitempty"`
	Version        string        `json:"version,omitempty"`
	Dialect        string        `json:"dialect,omitempty"`
	Agents         int64         `json:"agents"`
	Start          time.Time     `json:"start"`
	// OtherTraces are the first few traces besides TraceID that hold spans of the run.
	OtherTraces []string `json:"other_traces,omitempty"`
	// Duration is in seconds.
	Duration float64  `json:"duration"`
	Progress *float64 `json:"progress,omitempty"`
	// Error is the cause of the top span's own failure, and ErrorMessage an excerpt of it.
	Error        vocab.Cause `json:"error,omitempty"`
	ErrorMessage string      `json:"error_message,omitempty"`
}

// End is when the run's last span ended.
func (r *Run) End() time.Time {
	return r.Start.Add(time.Duration(r.Duration * float64(time.Second)))
}

// LLM counts model calls.
type LLM struct {
	Calls     int64 `json:"calls"`
	OK        int64 `json:"ok"`
	Warning   int64 `json:"warning"`
	Error     int64 `json:"error"`
	Cancelled int64 `json:"cancelled"`

	LastError        vocab.SpanID `json:"last_error,omitzero"`
	LastErrorCause   vocab.Cause  `json:"last_error_cause,omitempty"`
	LastErrorModel   string       `json:"last_error_model,omitempty"`
	LastErrorMessage string       `json:"last_error_message,omitempty"`
	// LastErrorTraceID is set when that call is not in the trace of the verdict span.
	LastErrorTraceID vocab.TraceID `json:"last_error_trace_id,omitzero"`
}

// Tool counts tool calls.
type Tool struct {
	Calls     int64 `json:"calls"`
	OK        int64 `json:"ok"`
	Error     int64 `json:"error"`
	Uncertain int64 `json:"uncertain"`
	Waiting   int64 `json:"waiting"`
	Denied    int64 `json:"denied"`
	Cancelled int64 `json:"cancelled"`

	Unrecorded int64 `json:"unrecorded"`
	Unread     int64 `json:"unread"`
	Writes     int64 `json:"writes"`
	// WritesGuessed is how many of Writes count only because nothing showed their tools to be reads.
	WritesGuessed      int64 `json:"writes_guessed,omitempty"`
	Duplicates         int64 `json:"duplicates"`
	PossibleDuplicates int64 `json:"possible_duplicates"`
	Nested             int64 `json:"nested"`
	// Ignored counts the tool spans that the ignore setting left out. They are not in Calls.
	Ignored int64 `json:"ignored,omitempty"`

	// LastError always has an entry in the evidence, unless max_evidence is 0.
	LastError vocab.SpanID `json:"last_error,omitzero"`
}

// MaxNames bounds every list of tool or model names in a report.
const MaxNames = 64

// OtherName stands for the names past MaxNames.
const OtherName = "_OTHER"

// Writes counts the writes that succeeded, by tool, over the whole run.
type Writes struct {
	Tools  []string `json:"tools"`
	Counts []int64  `json:"counts"`
}

// Failures counts failed tool calls by resolution.
type Failures struct {
	Total      int64 `json:"total"`
	Redone     int64 `json:"redone"`
	Tolerated  int64 `json:"tolerated"`
	Unverified int64 `json:"unverified"`
	Unresolved int64 `json:"unresolved"`
	// Truncated is set when the evidence list is shorter than Total.
	Truncated bool `json:"truncated"`
	// Tools names the tools that failed, and UnresolvedTools those with an
	// unresolved failure, over the whole run.
	Tools           []string `json:"tools,omitempty"`
	UnresolvedTools []string `json:"unresolved_tools,omitempty"`
}

// Interactions counts requests to a person.
type Interactions struct {
	Requested      int64 `json:"requested"`
	Open           int64 `json:"open"`
	Approved       int64 `json:"approved"`
	Modified       int64 `json:"modified"`
	Denied         int64 `json:"denied"`
	ModifiedFields int64 `json:"modified_fields"`
}

// Tokens sums the usage of model calls. Input includes both cache classes.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}
