package dialect

import (
	"math/bits"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
)

var sessionID = newKey("session.id")

// Reader reads spans. The zero value is ready. It is meant to be reused, by one
// goroutine at a time.
type Reader struct {
	span span
	// scope is the last span's, which the next is likely to share, and inScope its dialects.
	scope   string
	inScope dialectSet
}

// Read returns what a span says, and leaves the span as it is. The result is
// valid until the next Read.
func (r *Reader) Read(scope pcommon.InstrumentationScope, raw ptrace.Span) *Observation {
	s := &r.span
	s.reset(scope.Name(), raw)
	if s.scope != r.scope {
		r.scope, r.inScope = s.scope, dialectsInScope(s.scope)
	}
	speakers := s.index(raw.Attributes()) | r.inScope | dialectsNamed(s.name)
	s.readStatus()
	for ; speakers != 0; speakers &= speakers - 1 {
		s.speaker = &dialects[bits.TrailingZeros64(uint64(speakers))]
		s.speaker.read(s)
	}
	if s.Kind != record.KindPlain {
		fill(&s.Conversation, s.text(conversationID, sessionID))
		s.readErrorType()
	}
	s.readExitCode()
	s.readStripped()
	s.settleRequests()
	return &s.Observation
}

// HasInputs reports whether the span just read has a runfailure.* attribute.
func (r *Reader) HasInputs() bool { return r.span.hasInputs }
