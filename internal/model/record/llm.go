package record

// LLM is the part of a record that only model calls have.
type LLM struct {
	Model string
	// ResponseID is the provider's id of the reply.
	ResponseID Hash
	// Usage is also set on an agent span that has its own total.
	Usage Usage
	// Requests are the tool calls that the reply asks for, in order.
	Requests []Request
	// WantsTools is set when the finish reason asks for tools.
	WantsTools bool
	// Retries is the number of failed attempts before this one that have no span.
	Retries uint8
	Said    Said
}

// Usage is what a model call consumed. Input includes both cache classes.
type Usage struct {
	Input, Output, CacheRead, CacheWrite int64
	Cost                                 float64
	HasCost                              bool
}

// UsedTokens reports whether the call has any token count.
func (u Usage) UsedTokens() bool { return u.Input > 0 || u.Output > 0 }

// Request is a tool call as the model asked for it.
type Request struct {
	Action Action
	// Broken is set when the model wrote something other than a JSON object.
	Broken bool
}

// Answer is what a framework says, on some other span, about a request.
// It matters when the call has no span of its own, or one without its result.
//
// A denial that names neither a call id nor a tool is about the pending call
// that its span resumes.
type Answer struct {
	CallID Hash
	Called string
	Result
	// Unfinished and Sight are as in Tool.
	Unfinished bool
	Sight      Sight
	// InInput is set when the answer was known at the span's start, not only at its end.
	InInput bool
	// Final is set when the request only hands over the run's structured output.
	Final bool
	// Reads is set when the tool is a read, which a request with no name cannot tell.
	Reads bool
	// Listed is the call's Identity, when the span lists it among the calls below it that failed.
	Listed Hash
}
