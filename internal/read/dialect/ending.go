package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var (
	errorType    = newKey("error.type")
	errorMessage = newKey("error.message")
)

// maxHeadline bounds the part of an error message that is compared.
const maxHeadline = 512

// readStatus starts the ending from the span's status. Dialects may change it,
// and settleEnding then tells real errors from the rest.
func (s *span) readStatus() {
	s.Ending.Outcome = vocab.OutcomeOK
	if status := s.raw.Status(); status.Code() == ptrace.StatusCodeError {
		s.Ending.ShowsError = true
		s.fail(vocab.CauseNone, status.Message())
	}
}

// readErrorType heeds producers that name an error and leave the status unset.
func (s *span) readErrorType() {
	if s.Ending.Outcome == vocab.OutcomeOK && s.text(errorType) != "" && s.raw.Status().Code() == ptrace.StatusCodeUnset {
		s.fail(vocab.CauseNone, "")
	}
}

// fail states that the span failed, unless it is known to have ended otherwise.
func (s *span) fail(cause vocab.Cause, message string) {
	end := &s.Ending
	if end.Outcome != vocab.OutcomeOK && end.Outcome != vocab.OutcomeError {
		return
	}
	end.Outcome = vocab.OutcomeError
	if end.Cause == vocab.CauseNone {
		end.Cause = cause
	}
	fill(&end.Message, message)
	if end.Type != "" {
		return
	}
	if exception, ok := s.lastEvent("exception"); ok {
		end.Type = textIn(exception.Attributes(), "exception.type")
		fill(&end.Message, textIn(exception.Attributes(), "exception.message"))
	}
	if named := s.text(errorType); vagueType(end.Type) && !vagueType(named) {
		end.Type = named
	}
	fill(&end.Message, s.text(errorMessage))
}

// end states an outcome, whatever the status says. It ignores one that a span
// of this kind cannot have.
func (s *span) end(means meaning) {
	isTool := s.Kind == record.KindTool || s.Kind == record.KindToolPart
	switch {
	case means.outcome == vocab.OutcomeDenied && !isTool:
	case means.cause == vocab.CauseInvalidArguments && !isTool:
	case means.outcome == vocab.OutcomeWaiting && s.Kind == record.KindLLM:
	default:
		s.Ending.Outcome, s.Ending.Cause = means.outcome, means.cause
	}
}

// settleEnding picks out the pauses, denials and aborts that producers mark as
// errors, and the stock texts that they return as results. A real error taken
// for one of these would be a false all-clear, so only whole type names and
// whole or leading phrases count.
func (s *span) settleEnding() {
	end := &s.Ending
	if end.Outcome == vocab.OutcomeError {
		s.settleError()
	}
	if s.Kind != record.KindTool || end.Outcome != vocab.OutcomeOK && end.Outcome != vocab.OutcomeError {
		return
	}
	means, ok := leadingPhrase(s.Result.Text)
	switch {
	case !ok || means == meansControlFlow:
	case means == meansFailedResult && end.Outcome == vocab.OutcomeError:
	default:
		s.end(means)
		fill(&end.Message, s.Result.Text)
	}
}

func (s *span) settleError() {
	end := &s.Ending
	named, text := splitError(end.Message)
	if vagueType(end.Type) && named != "" {
		end.Type = named
	}
	text = headline(text)

	means, ok := errorTypes[shortType(end.Type)]
	if !ok {
		means, ok = errorTypes[shortType(named)]
	}
	if !ok {
		means, ok = phraseIn(end.Message)
	}
	if !ok {
		means, ok = phraseIn(text)
	}
	if !ok && (isAbort(text) || isAbort(headline(end.Message)) || s.abortsGraph(text)) {
		means, ok = meansCancelled, true
	}
	switch {
	case !ok || means == meansFailedResult:
	case means == meansCancelled && (mentionsDeadline(text) || mentionsDeadline(end.Type)):
	default:
		s.end(means)
	}
}

func vagueType(name string) bool {
	switch name {
	case "", "Error", "Exception", "unknown", "_OTHER":
		return true
	}
	return false
}

// shortType drops a type's package.
func shortType(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// splitError finds the type in a message that names its own: "AbortError: text",
// Python's "CancelledError(...)", or the text and then a JavaScript stack.
func splitError(message string) (named, text string) {
	const maxParagraphs, sample = 32, 24
	start := headline(message)
	start = start[:min(len(start), sample)]
	rest := message
	for range maxParagraphs {
		var more bool
		if _, rest, more = strings.Cut(rest, "\n\n"); !more {
			break
		}
		if named, text = leadingType(rest); named != "" && start != "" && strings.HasPrefix(text, start) {
			return named, message
		}
	}
	return leadingType(message)
}

func leadingType(message string) (named, text string) {
	n := 0
	for n < min(len(message), maxHeadline) && isTypeByte(message[n]) {
		n++
	}
	named, text = message[:n], message[n:]
	if _, known := errorTypes[shortType(named)]; !known && !strings.HasSuffix(named, "Error") && !strings.HasSuffix(named, "Exception") {
		return "", message
	}
	if text != "" && text[0] != ':' && text[0] != '(' {
		return "", message
	}
	return named, strings.TrimLeft(text, ": ")
}

func isTypeByte(c byte) bool {
	return c == '.' || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func headline(message string) string {
	line, _, _ := strings.Cut(message[:min(len(message), maxHeadline)], "\n")
	return line
}
