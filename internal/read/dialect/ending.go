package dialect

import (
	"strconv"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var (
	errorType    = newKey("error.type")
	errorMessage = newKey("error.message")
	exitCode     = newKey("process.exit.code")
)

// readStatus starts the ending from the span's status. Dialects may change it.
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

// readExitCode heeds the conventions' attribute for a command's exit code.
func (s *span) readExitCode() {
	if value, ok := s.value(exitCode); ok && (s.Kind == record.KindTool || s.Kind == record.KindToolPart) {
		s.readExitCodeIn(value.AsString())
	}
}

// readExitCodeIn states the exit code, if text is one.
func (s *span) readExitCodeIn(text string) {
	if text == "" {
		return
	}
	if code, err := strconv.ParseInt(text, 10, 64); err == nil {
		s.setExitCode(code)
	}
}

// setExitCode states the exit code of a tool's command.
func (s *span) setExitCode(code int64) {
	if !s.HasExitCode {
		s.ExitCode, s.HasExitCode = code, true
	}
}

// readStripped keeps a failed span that no dialect knows if it lost attributes, since it may have been a call.
func (s *span) readStripped() {
	if s.Kind.IsBackground() && s.Ending.ShowsError && s.raw.DroppedAttributesCount() > 0 {
		s.Kind, s.Stripped = record.KindStep, true
	}
}

// failOnException is for producers that record what was thrown and leave the status alone.
func (s *span) failOnException() {
	if _, ok := s.lastEvent("exception"); ok {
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
	if named := s.text(errorType); IsVagueType(end.Type) && !IsVagueType(named) {
		end.Type = named
	}
	fill(&end.Message, s.text(errorMessage))
}

// end states an outcome, whatever the status says. It ignores one that a span
// of this kind cannot have.
func (s *span) end(means meaning) {
	if s.Kind.CanEnd(means.outcome, means.cause) {
		s.Ending.Outcome, s.Ending.Cause = means.outcome, means.cause
	}
}

// IsVagueType reports whether the name of an error's type says only that it is one.
func IsVagueType(name string) bool {
	switch name {
	case "", "Error", "Exception", "unknown", "_OTHER":
		return true
	}
	return false
}
