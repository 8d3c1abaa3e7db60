package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// isRepr reports whether text is a Python object as it prints: Name(key=value), or key=value key=value.
func (r *Reader) isRepr(text string) bool {
	if isPythonResult(text) {
		return true
	}
	rest := skipName(text)
	inner, hasClass := strings.CutPrefix(rest, "(")
	if len(rest) == len(text) || !strings.HasPrefix(rest, "=") && (!hasClass || !strings.HasPrefix(skipName(inner), "=")) {
		return false
	}
	// A repr has no line breaks, as a file of settings does. What a command prints is its own, unless it has the exit code.
	var f fields
	if strings.Contains(text, "\n") || !r.readFields(&f, text) {
		return false
	}
	if named, _ := leadingType(text); named != "" || failureClasses.prefixOf(text) > 0 {
		return false
	}
	if r.isShell() {
		return f.count > 1 && r.findExitCode(&f).Kind != literal.KindNone
	}
	return hasClass || f.count > 1 || f.success.Kind != literal.KindNone || f.failure.Kind != literal.KindNone
}

func skipName(text string) string {
	const maxName = 64
	n := 0
	for n < min(len(text), maxName) && isTypeByte(text[n]) {
		n++
	}
	return text[n:]
}

// reprMembers returns the key=value pairs of an object that prints in other brackets: <Name …> in Python, Name[…] and Name{…} in Java.
func reprMembers(text string) string {
	body, isTag := strings.CutPrefix(text, "<")
	rest := skipName(body)
	if len(rest) == len(body) || len(rest) < 2 {
		return text
	}
	switch opener, closer := rest[0], rest[len(rest)-1]; {
	case isTag && opener == ' ' && closer == '>', !isTag && opener == '[' && closer == ']', !isTag && opener == '{' && closer == '}':
		return rest[1 : len(rest)-1]
	default:
		return text
	}
}

// readPair heeds a write that returns (False, "why"), and reports whether text is such a pair.
func (r *Reader) readPair(found *Finding, text string) bool {
	if text[0] != '(' && text[0] != '[' || !r.surelyWrites() {
		return false
	}
	items := literal.Open(text)
	flag, _ := items.Item()
	if flag.Kind != literal.KindFalse {
		return false
	}
	reason, _ := items.Item()
	if _, hasMore := items.Item(); hasMore || reason.Kind != literal.KindString {
		return false
	}
	found.fail(vocab.CauseResult, r.arena.Text(reason))
	return true
}
