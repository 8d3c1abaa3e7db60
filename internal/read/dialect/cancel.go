package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

// These are how languages and HTTP clients report that the caller gave up.
func init() {
	for _, name := range []string{
		"AbortError", "ABORT_ERR", "APIUserAbortError", "CanceledError", "ERR_CANCELED", // JavaScript
		"CancelledError", "GeneratorExit", // Python
		"CancellationException", "JobCancellationException", // Java and Kotlin
		"OperationCanceledException", "TaskCanceledException", // .NET
	} {
		errorTypes[name] = meansCancelled
	}
}

// isAbort reports whether a whole message is a runtime's text for a cancellation.
func isAbort(text string) bool {
	switch strings.TrimSuffix(text, ".") {
	case "The operation was aborted", "This operation was aborted", "The user aborted a request",
		"signal is aborted without reason", "Request was aborted", "The operation was canceled", "context canceled":
		return true
	}
	return strings.HasSuffix(text, ": context canceled") || strings.HasSuffix(text, "desc = context canceled")
}

// abortsGraph reports whether text is the bare word that LangGraph throws on an
// abort signal. From a tool, the same word may mean a crash.
func (s *span) abortsGraph(text string) bool {
	return (s.Kind == record.KindAgent || s.Kind == record.KindStep) && (text == "Abort" || text == "Aborted")
}

// mentionsDeadline tells a timeout, which clients deliver as an abort, from a
// caller that changed its mind.
func mentionsDeadline(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "timeout") || strings.Contains(text, "timed out") || strings.Contains(text, "deadline")
}
