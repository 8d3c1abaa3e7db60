package dialect

import (
	"encoding/json"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// span is what a dialect works on: the span's attributes, and the observation
// so far. Its setters keep what an earlier dialect has stated.
type span struct {
	Observation
	attributes

	raw         ptrace.Span
	scope, name string
	speaker     *dialect

	hasArguments, hasResult bool
	// notATool picks out requests that by design have no tool span.
	notATool func(name string) bool
	// droppedRequest is set when the reply asked for such a thing.
	droppedRequest bool
}

func (s *span) reset(scope string, raw ptrace.Span) {
	clear(s.Requests)
	clear(s.Answers)
	requests, answers := s.Requests[:0], s.Answers[:0]
	s.Observation = Observation{}
	s.Requests, s.Answers = requests, answers
	s.raw, s.scope, s.name = raw, scope, raw.Name()
	s.hasArguments, s.hasResult, s.notATool, s.droppedRequest = false, false, nil, false
}

// claim states the span's kind, and returns the kind that holds. KindPlain
// leaves the choice to later dialects.
func (s *span) claim(kind record.Kind) record.Kind {
	if s.Kind == record.KindPlain && kind != record.KindPlain {
		s.Kind, s.Dialect = kind, s.speaker.name
	}
	return s.Kind
}

// fill sets a text that is still empty.
func fill(field *string, text string) {
	if *field == "" {
		*field = text
	}
}

// payload returns the first of the keys as arguments or a result.
func (s *span) payload(keys ...key) Payload {
	if value, ok := s.value(keys...); ok {
		return recorded(textOf(value))
	}
	return Payload{}
}

// recorded returns text as a payload, unless it is a placeholder.
func recorded(text string) Payload {
	if literal.Redacted(text) {
		return Payload{}
	}
	return Payload{Text: text, Recorded: true, Cut: literal.Cut(text)}
}

// setArguments states a tool's arguments, if they were recorded.
func (s *span) setArguments(arguments Payload) {
	if !s.hasArguments && arguments.Recorded {
		s.Call.Arguments, s.hasArguments = arguments, true
	}
}

// setOnlyArgument states a tool's arguments, where the producer records the value of one.
func (s *span) setOnlyArgument(name, value string) {
	quoted, _ := json.Marshal(value) // strings always encode
	s.setArguments(recorded(`{"` + name + `":` + string(quoted) + "}"))
}

// hideArguments states that whatever the span offers as arguments is not.
func (s *span) hideArguments() { s.hasArguments = true }

// setResult states a tool's result, if it was recorded.
func (s *span) setResult(result Payload) {
	if !s.hasResult && result.Recorded {
		s.Result, s.hasResult = result, true
	}
}

// request adds a tool call that the model asks for.
func (s *span) request(call Call) {
	switch {
	case len(s.Requests) < record.MaxRequests:
		s.Requests = append(s.Requests, call)
	case len(s.Requests) == record.MaxRequests:
		s.Requests = append(s.Requests, Call{Tool: UnreadRequests})
	}
}

// answer adds what the framework says about a request.
func (s *span) answer(answer Answer) {
	if len(s.Answers) < record.MaxAnswers {
		s.Answers = append(s.Answers, answer)
	}
}

func (s *span) settleRequests() {
	if s.Kind != record.KindLLM {
		if s.Kind != record.KindStep || s.Finish != FinishTruncated && s.Finish != FinishFiltered {
			s.Finish = FinishUnknown
		}
		if s.Kind != record.KindStep {
			s.Requests = s.Requests[:0]
		}
		return
	}
	asked := len(s.Requests)
	s.Requests = slices.DeleteFunc(s.Requests, func(call Call) bool {
		return providerRuns(call.ID) || s.notATool != nil && s.notATool(call.Tool)
	})
	// Left alone, the finish reason would stand for one more request.
	if s.Finish == FinishTools && len(s.Requests) == 0 && (asked > 0 || s.droppedRequest) {
		s.Finish = FinishNormal
	}
}

// lastEvent returns the span's last event of a name.
func (s *span) lastEvent(name string) (ptrace.SpanEvent, bool) {
	events := s.raw.Events()
	for i := events.Len() - 1; i >= 0; i-- {
		if event := events.At(i); event.Name() == name {
			return event, true
		}
	}
	return ptrace.SpanEvent{}, false
}

// eventPiece returns an attribute of the last event of that name to have it.
func (s *span) eventPiece(event, attribute string) piece {
	events := s.raw.Events()
	for i := events.Len() - 1; i >= 0; i-- {
		if events.At(i).Name() != event {
			continue
		}
		if value, ok := events.At(i).Attributes().Get(attribute); ok && pieceOf(value).exists() {
			return pieceOf(value)
		}
	}
	return piece{}
}

// eventText is eventPiece as text.
func (s *span) eventText(event, attribute string) string {
	return s.eventPiece(event, attribute).written()
}
