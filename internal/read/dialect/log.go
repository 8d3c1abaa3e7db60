package dialect

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	eventName = "event.name"
	// maxLoggedDuration keeps a nonsensical duration from reaching far back.
	maxLoggedDuration = 24 * time.Hour
)

var (
	durationMillis = newKey("duration_ms")
	promptID       = newKey("prompt_id")
)

// logEvent reads one kind of log record. It calls note if the record says anything of use.
type logEvent struct {
	speaker *dialect
	read    func(s *span, body pcommon.Value)
}

var (
	// events is written during package initialisation only.
	events = map[string]logEvent{}
	// noSpan stands in for the span that a log record does not have.
	noSpan = ptrace.NewSpan()
)

// registerEvents adds a producer's log records, by their event names. Its file calls it from init.
func registerEvents(name string, readers map[string]func(s *span, body pcommon.Value)) {
	speaker := &dialect{name: name}
	for name, read := range readers {
		events[name] = logEvent{speaker, read}
	}
}

// ReadLog returns what a log record says about a call, or nil if that is nothing. It
// allocates nothing for a record that no dialect knows. The result is valid until the next read.
func (r *Reader) ReadLog(scope pcommon.InstrumentationScope, raw plog.LogRecord) *Observation {
	// Codex fills the field with a place in its source, so the attribute goes first.
	name := raw.EventName()
	if value, ok := raw.Attributes().Get(eventName); ok {
		name = value.Str()
	}
	known, ok := events[name]
	if !ok {
		return nil
	}
	s := &r.span
	s.reset(scope.Name(), noSpan)
	s.index(raw.Attributes())
	s.speaker, s.Ending.Outcome = known.speaker, vocab.OutcomeOK
	if known.read(s, raw.Body()); !s.Note {
		return nil
	}
	fill(&s.Conversation, s.text(conversationID, sessionID))
	s.Duration = time.Duration(min(s.count(durationMillis), maxLoggedDuration.Milliseconds())) * time.Millisecond
	s.settleRequests()
	return &s.Observation
}

// note states that this is no call of its own, but tells of a tool call or a model call.
func (s *span) note(about record.Kind) {
	s.claim(about)
	s.Note = true
}

// isFalse reports whether the value is false, as a boolean or as text. One that is absent is not.
func (a *attributes) isFalse(k key) bool {
	value, ok := a.value(k)
	return ok && (value.Type() == pcommon.ValueTypeBool && !value.Bool() || value.Str() == "false")
}

// nonEmpty is payload for producers that send an empty value in place of one that is withheld.
func (s *span) nonEmpty(k key) Payload {
	if text := s.text(k); text != "" {
		return recorded(text)
	}
	return Payload{}
}
