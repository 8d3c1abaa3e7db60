package result

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	// maxStatusLine is the length of the longest line that is taken for a tool's own words.
	maxStatusLine = 200
	// maxReadError is the length of the longest line from a read that is more likely an error than what was read.
	maxReadError = 600
)

func (r *Reader) readProse(found *Finding, text string) {
	for r.isShell() && headers.prefixOf(text) > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	opening := trimOpening(firstLine(text))
	switch {
	case r.readStatedExit(found, opening, text):
	case r.readRaisedExit(found, opening, text):
	case found.heed(stockMeaning(text), text):
	case r.isShell():
		r.readShellProse(found, opening, text)
	case r.readStatusLine(found, text):
	case r.failsInWords(text) && !r.onlyEchoes(text):
		found.fail(vocab.CauseResult, withoutHeading(text))
	case r.unclosed:
		r.settled = r.settled || achievements.opens(r.lower(undecorated(opening))) > 0
	}
}

// readShellProse heeds only the tool's own words. Anything else is what the command printed.
func (r *Reader) readShellProse(found *Finding, opening, text string) {
	if r.exited || readNoExit(found, opening, text) {
		return
	}
	rest, isError := strings.CutPrefix(opening, "Error:")
	if shouted, ok := strings.CutPrefix(opening, "ERROR:"); ok {
		// This is also how a line of a log starts.
		rest, isError = shouted, !strings.Contains(text, "\n")
	}
	switch rest = strings.TrimSpace(rest); {
	case shellErrors.prefixOf(opening) > 0, rest != opening && shellErrors.prefixOf(rest) > 0:
		found.fail(vocab.CauseResult, text)
	case isError && (r.call.IsCheck || r.call.Unknown) && !isNil(r.lower(rest)):
		// Some tools put this word before the stderr of a command that failed.
		found.fail(vocab.CauseResult, text)
	}
}

// failsInWords reports whether a text opens with a failure, or is one short line of complaint.
func (r *Reader) failsInWords(text string) bool {
	if text[0] == '#' {
		heading, body, _ := strings.Cut(text, "\n")
		if isOneOf(undecorated(heading), "error", "error:") && r.call.Effect != vocab.EffectRead {
			return true
		}
		if body = strings.TrimSpace(body); body != "" && body[0] != '#' && r.opensWithFailure(body) {
			return true
		}
	}
	return r.opensWithFailure(text) || r.surelyWrites() && !r.call.EditsFile && r.listsErrors(text)
}

// listsErrors reports whether a text opens with "Errors:" or "<Label> errors:", and goes on to give one.
func (r *Reader) listsErrors(text string) bool {
	heading, list, _ := strings.Cut(text[:min(len(text), maxStatusLine)], ":")
	noun := max(0, len(heading)-len("errors"))
	if !isOneOf(heading[noun:], "errors") || strings.Contains(heading, "\n") || !isLabel(r.lower(undecorated(heading[:noun]))) {
		return false
	}
	beside, below, _ := strings.Cut(list, "\n")
	item := undecorated(beside)
	if item == "" {
		// A line with no bullet or number is the next field of a report.
		if item = firstLine(strings.TrimSpace(below)); item == "" || isLetter(item[0]) {
			return false
		}
	}
	return nils.opens(r.lower(undecorated(item))) == 0
}

func (r *Reader) opensWithFailure(text string) bool {
	isRead := r.call.Effect == vocab.EffectRead
	first, rest, _ := strings.Cut(text[:min(len(text), maxReadError)], "\n")
	isOneLine := len(first) == len(text)
	if isRead && !isOneLine && !isLongError(first, rest) {
		return false
	}
	if first = firstLine(first); strings.HasPrefix(first, "\x1b[") {
		first = colours.ReplaceAllString(first, "")
	}
	words := undecorated(first)
	switch marks := first[:len(first)-len(words)]; {
	case marks == "":
	case strings.ContainsAny(marks, "✅✓✔"):
		return false
	case strings.ContainsAny(marks, "❌⛔🚫") && isOneLine && !isSuccessLine(r.lower(words)):
		return true
	}
	if startsWithType(words) || failureClasses.prefixOf(words) > 0 || startsWithErrno(words) {
		return true
	}
	if strings.ContainsAny(first[:min(1, len(first))], "\"'`") {
		// A quotation comes first, and must keep its quote to be left out.
		words = first
	}
	line := unquoted(r.lower(words))
	if n := interjections.opens(line); n > 0 {
		line = bytes.TrimLeft(line[n:], ",.!: ")
	}
	return openings.opens(line) > 0 || statesFailure(line, isRead) || isOneLine && len(text) <= maxStatusLine && r.complains(line)
}

// isLongError picks out the errors of several lines that a read is unlikely to have found in a file.
func isLongError(first, rest string) bool {
	// It follows a count and perhaps a tool's name. A search that starts with the space would stop at every word.
	const lead = 120
	if at := strings.Index(first[:min(len(first), lead)], "validation error"); at > 0 && first[at-1] == ' ' {
		return true
	}
	if strings.HasPrefix(strings.TrimSpace(rest), "Details:") {
		return true
	}
	return strings.HasPrefix(first, "Error") && (!strings.Contains(rest, "\n") && len(first)+len(rest) < maxReadError-1 || strings.HasPrefix(rest, "    at "))
}

func (r *Reader) lower(text string) []byte {
	r.lowered = appendLowered(r.lowered[:0], text)
	return r.lowered
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), maxStatusLine)], "\n")
	return line
}

// undecorated drops the marks of a heading, an emoji or a bracket before the first word.
func undecorated(line string) string {
	return strings.TrimLeftFunc(line, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' })
}

// withoutHeading leaves the line that says what went wrong first.
func withoutHeading(text string) string {
	if _, body, ok := strings.Cut(text, "\n"); ok && text[0] == '#' && strings.TrimSpace(body) != "" {
		return strings.TrimSpace(body)
	}
	return text
}

// isSuccessLine reports whether a lowered line says that something was done, and nothing else.
func isSuccessLine(line []byte) bool {
	return achievements.in(line) && !negations.in(line) && !errorNouns.in(line) && !admissions.in(line)
}

// startsWithType reports whether text opens with the class of an error: "KeyError: …", "HttpError 403 …" or SQLAlchemy's "(driver.Class) …".
func startsWithType(text string) bool {
	rest := skipName(text)
	name := text[:len(text)-len(rest)]
	if (strings.HasPrefix(rest, ") ") || strings.HasPrefix(rest, ": ")) && (strings.Contains(name, ".errors.") || strings.Contains(name, ".exceptions.")) {
		return true
	}
	if !strings.HasSuffix(name, "Error") && !strings.HasSuffix(name, "Exception") || name == "Error" {
		return false
	}
	return rest == "" || strings.IndexByte(":()\r", rest[0]) >= 0 || len(rest) > 1 && rest[0] == ' ' && isDigit(rest[1])
}

// startsWithErrno reports whether text is a system error as Node.js words it, such as "ENOENT: no such file".
func startsWithErrno(text string) bool {
	if !strings.HasPrefix(text, "E") {
		return false
	}
	code, _, ok := strings.Cut(text, ": ")
	return ok && isOneOf(code, "EACCES", "EBUSY", "EEXIST", "EISDIR", "EMFILE", "ENOENT", "ENOSPC", "ENOTDIR", "ENOTEMPTY", "EPERM", "EROFS")
}
