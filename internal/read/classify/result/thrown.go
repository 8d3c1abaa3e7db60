package result

import (
	"cmp"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// ReadError picks out the pauses, denials and aborts that producers mark as errors.
// It also returns the type that the message names, if any. fromCall is set for a tool's or a model's error.
func ReadError(errorType, message string, fromCall bool) (means Meaning, named string) {
	named, text := splitError(message)
	text = headline(text)
	means = cmp.Or(TypeMeaning(errorType), TypeMeaning(named), stockMeaning(strings.Trim(message, `"`)), stockMeaning(text))
	if means == (Meaning{}) && (isAbort(text, fromCall) || isAbort(headline(message), fromCall)) {
		means = cancelled
	}
	if means == failed || means == harmless || means.Outcome == vocab.OutcomeCancelled && (mentionsDeadline(text) || mentionsDeadline(errorType) || mentionsDeadline(named)) {
		return Meaning{}, named
	}
	return means, named
}

// mentionsDeadline tells a timeout, which clients deliver as an abort, from a
// caller that changed its mind.
func mentionsDeadline(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "timeout") || strings.Contains(text, "timed out") || strings.Contains(text, "deadline")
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
	for n < min(len(message), maxDiagnosed) && isTypeByte(message[n]) {
		n++
	}
	named, text = message[:n], message[n:]
	if text != "" && text[0] != ':' && text[0] != '(' {
		return "", message
	}
	if !strings.HasSuffix(named, "Error") && !strings.HasSuffix(named, "Exception") && TypeMeaning(named) == (Meaning{}) {
		return "", message
	}
	return named, strings.TrimLeft(text, ": ")
}

func isTypeByte(c byte) bool { return c == '.' || isWordByte(c) }

func headline(message string) string {
	line, _, _ := strings.Cut(message[:min(len(message), maxDiagnosed)], "\n")
	return line
}
