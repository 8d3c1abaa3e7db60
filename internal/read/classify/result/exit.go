package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// noExitCode is what tools report for a command that did not exit.
const noExitCode = -1

// findExitCode returns the field that holds the exit code, if one does.
func (r *Reader) findExitCode(f *fields) literal.Value {
	ranCommand := r.isShell() || f.hasStreams
	switch {
	case f.exitCode.Kind != literal.KindNone:
		return f.exitCode
	case f.returnCode.Kind != literal.KindNone && (ranCommand || r.holdsFailureCode(f.returnCode)):
		return f.returnCode
	case ranCommand && f.rc.Kind != literal.KindNone:
		return f.rc
	case f.hasStreams && r.holdsFailureCode(f.code):
		return f.code
	case r.isShell() && f.metadata.Kind == literal.KindObject:
		var metadata fields
		r.readFields(&metadata, f.metadata.Raw)
		metadata.metadata = literal.Value{}
		return r.findExitCode(&metadata)
	default:
		return literal.Value{}
	}
}

func (r *Reader) holdsFailureCode(value literal.Value) bool {
	code, ok := r.integer(value)
	return ok && isFailureCode(code)
}

// isFailureCode tells an exit code from HTTP's success, and from the number of a returned parcel.
func isFailureCode(code int32) bool { return code < 200 || code > 204 && code < 1000 }

func (r *Reader) readExitCode(found *Finding, f *fields) {
	shell := r.isShell()
	code, ok := r.integer(f.exitCode)
	r.exited = r.exited || ok
	switch {
	case shell && f.timedOut.Kind == literal.KindTrue:
		found.fail(vocab.CauseTimeout, r.describe(f, ""))
	case ok && code != 0:
		// The output counts for the plain word only if the tool gives no other reason.
		message := r.describe(f, "")
		timedOut := code == noExitCode &&
			(saysTimeout(f.message.Raw) || saysTimeout(f.failure.Raw) || saysTimeout(f.output.Raw) || namesTimeout(message))
		found.exit(code, timedOut, message)
	case shell && !ok && strings.HasPrefix(r.arena.Text(f.signal), "SIG"):
		found.fail(vocab.CauseResult, r.describe(f, ""))
	case shell && (f.exitCode.Kind == literal.KindNull || f.running.Kind == literal.KindTrue || f.interrupted && !ok):
		found.Unfinished = true
	}
}

// readStatedExit notes the exit code that opens or closes a text, and reports whether there is one.
func (r *Reader) readStatedExit(found *Finding, opening, text string) bool {
	body := text
	if r.isShell() {
		body = withoutFooter(text)
	}
	last := lastStatement(body)
	if r.call.EditsFile && !r.isShell() && strings.Contains(last, "=") {
		last = ""
	}
	if r.readExit(found, opening, text, r.isShell()) {
		// Where a tool puts the code in brackets on the last line, the first line is the command's own.
		if found.Cause != vocab.CauseNone || !strings.HasSuffix(body[:max(0, len(body)-len(last))], "\n[") {
			return true
		}
		r.readExit(found, last, text, false)
		return true
	}
	if _, raised, ok := strings.Cut(last, "' returned non-zero "); ok {
		// This is how Python words a CalledProcessError.
		last = raised
	}
	if tag, ok := strings.CutPrefix(last, "<shellId: "); ok {
		// Copilot CLI names the shell first.
		_, last, _ = strings.Cut(tag, " ")
	}
	return r.readExit(found, trimOpening(last), text, false)
}

// readRaisedExit notes an exit code in the words of an error, as in "Error: Exit code 2" and "Error (exit 2): …".
func (r *Reader) readRaisedExit(found *Finding, opening, text string) bool {
	if !hasPrefixFold(opening, "error") {
		return false
	}
	if rest, ok := strings.CutPrefix(opening, "Error (exit "); ok {
		return r.readExit(found, r.arena.Join("exit code ", rest), text, false)
	}
	_, rest, _ := strings.Cut(opening, ": ")
	return r.readExit(found, rest, text, false)
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func withoutFooter(text string) string {
	const maxFooters = 6
	for range maxFooters {
		from := max(0, len(text)-maxStatusLine)
		at := strings.LastIndexByte(text[from:], '\n')
		if at < 0 || footers.prefixOf(text[from+at+1:]) == 0 {
			break
		}
		text = strings.TrimSpace(text[:from+at])
	}
	return text
}

// lastStatement returns the last line, or the bracket that ends it, if that could hold an exit code.
func lastStatement(text string) string {
	const returnCodeTag = "</returncode>"
	text = strings.TrimSuffix(text, returnCodeTag)
	end := len(text)
	for end > 0 && len(text)-end < 3 && isClosing(text[end-1]) {
		end--
	}
	if end == 0 || !isDigit(text[end-1]) {
		return ""
	}
	text = text[max(0, len(text)-maxStatusLine):]
	return text[strings.LastIndexAny(text, "\n([")+1:]
}

func isClosing(c byte) bool { return c == ')' || c == ']' || c == '.' || c == '>' }

func trimOpening(line string) string {
	for line != "" && (line[0] == '(' || line[0] == '[' || line[0] == '<' || line[0] == ' ') {
		line = line[1:]
	}
	return line
}

// readExit notes the exit code that line starts with, and reports whether there is one.
// Unless lenient, a sentence that merely begins like one does not count.
func (r *Reader) readExit(found *Finding, line, text string, lenient bool) bool {
	at := exitSpellings.prefixOf(line)
	// Without its bracket, "exit 1" is the end of a script.
	terse := at == 0
	if terse {
		if at = len("exit "); !hasPrefixFold(line, "exit ") {
			return false
		}
	}
	ambiguous := !r.isShell() && hasPrefixFold(line, "return")
	for at > 0 {
		line = strings.TrimLeft(line[at:], " :=>")
		at = exitFillers.prefixOf(line)
	}
	rest := strings.TrimLeft(strings.TrimPrefix(line, "-"), "0123456789")
	code, ok := parseInteger(line[:len(line)-len(rest)])
	if rest = strings.TrimSpace(rest); !ok || !lenient && rest != "" && !strings.ContainsAny(rest[:1], ")]<>.,:;(-") {
		return false
	}
	if terse && !strings.HasPrefix(rest, "]") || ambiguous && !isFailureCode(code) {
		return false
	}
	if r.exited = true; code != 0 {
		// What follows the bracket is the command's own output.
		remark, _, _ := strings.Cut(rest, ")")
		found.exit(code, saysTimeout(remark) || code == noExitCode && (saysTimeout(text) || namesTimeout(text)), text)
	}
	return true
}

func (f *Finding) exit(code int32, timedOut bool, message string) {
	if code != noExitCode {
		f.ExitCode = code
		f.fail(vocab.CauseExitCode, message)
	}
	if timedOut {
		f.fail(vocab.CauseTimeout, message)
	}
	f.Unfinished = code == noExitCode && !timedOut
}
