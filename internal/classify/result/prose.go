package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/vocab"
)

const (
	// noExitCode is what tools report for a command that did not exit.
	noExitCode = -1
	// maxStatusLine is the length of the longest line that is taken for a tool's own words.
	maxStatusLine = 200
)

// errorPrefixes start the text that tools and frameworks return in place of raising an error.
var errorPrefixes = []string{
	"Error:", "ERROR:", "Error executing tool", "Error executing command", "Error calling tool", "MCP error -",
	"An error occurred while running the tool", "<tool_use_error>",
}

// The phrases are in lower case, and match in any.
var (
	exitPhrases = []string{
		"exit code", "exit_code", "exitcode", "exit status", "exited with", "return code", "return_code", "returncode",
		"command exited with", "command failed with", "command finished with", "command completed with",
		"process exited with", "process finished with", "process completed with", "the command exited with",
		"the command completed with",
	}
	exitFillers    = []string{"non-zero", "exit", "return", "status", "code"}
	timeoutPhrases = []string{"command timed out", "request timed out", "tool call timed out", "tool execution timed out"}
	runningPhrases = []string{
		"background shell started", "command is running", "command is still running", "command running", "command started in",
		"command still running", "process is still running", "process running", "process started with", "process still running",
		"running in background", "running in the background", "still running", "the command is still running",
	}
	// headerPhrases start the lines that some shell tools put above the exit code.
	headerPhrases = []string{"chunk id:", "wall time:"}
)

func (r *Reader) readProse(found *Finding, text string) {
	shell := r.effect == vocab.EffectShell
	for shell && startsWithAny(text, headerPhrases) > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	first := firstLine(text)
	opening := trimOpening(first)
	if readExit(found, opening, text, shell) || readExit(found, trimOpening(lastStatement(text)), text, false) {
		return
	}
	switch {
	case hasErrorPrefix(first) || shell && hasErrorPrefix(opening):
		if _, rest, _ := strings.Cut(first, ": "); !readExit(found, rest, text, false) {
			found.fail(vocab.CauseResult, text)
		}
	case !shell && len(first) == len(text) && startsWithErrno(text):
		found.fail(vocab.CauseResult, text)
	case (shell || len(first) == len(text)) && startsWithAny(opening, timeoutPhrases) > 0:
		found.fail(vocab.CauseTimeout, text)
	case shell && startsWithAny(opening, runningPhrases) > 0:
		found.Unfinished = true
	}
}

func firstLine(text string) string {
	text = text[:min(len(text), maxStatusLine)]
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end]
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

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func trimOpening(line string) string {
	for line != "" && (line[0] == '(' || line[0] == '[' || line[0] == '<' || line[0] == ' ') {
		line = line[1:]
	}
	return line
}

// readExit notes the exit code that line starts with, and reports whether there is one.
// Unless lenient, a sentence that merely begins like one does not count.
func readExit(found *Finding, line, text string, lenient bool) bool {
	at := startsWithAny(line, exitPhrases)
	if at == 0 {
		return false
	}
	for at > 0 {
		line = strings.TrimLeft(line[at:], " :=>")
		at = startsWithAny(line, exitFillers)
	}
	rest := strings.TrimLeft(strings.TrimPrefix(line, "-"), "0123456789")
	code, ok := parseInteger(line[:len(line)-len(rest)])
	if rest = strings.TrimSpace(rest); !ok || !lenient && rest != "" && !strings.ContainsAny(rest[:1], ")]<>.,:;(-") {
		return false
	}
	if code != 0 {
		// What follows the bracket is the command's own output.
		remark, _, _ := strings.Cut(rest, ")")
		found.exit(code, saysTimeout(remark) || code == noExitCode && saysTimeout(text), text)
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

func hasErrorPrefix(line string) bool {
	for _, prefix := range errorPrefixes {
		if line != "" && line[0] == prefix[0] && strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}

// startsWithErrno reports whether text is a system error as Node.js words it, such as "ENOENT: no such file".
func startsWithErrno(text string) bool {
	if !strings.HasPrefix(text, "E") {
		return false
	}
	code, _, ok := strings.Cut(text, ": ")
	return ok && isOneOf(code, "EACCES", "EBUSY", "EEXIST", "EISDIR", "EMFILE", "ENOENT", "ENOSPC", "ENOTDIR", "ENOTEMPTY", "EPERM", "EROFS")
}

// startsWithAny returns the length of the phrase that text starts with, or 0.
func startsWithAny(text string, phrases []string) int {
	if text == "" {
		return 0
	}
	const lowerCase = 0x20
	for _, phrase := range phrases {
		if text[0]|lowerCase == phrase[0] && len(text) >= len(phrase) && strings.EqualFold(text[:len(phrase)], phrase) {
			return len(phrase)
		}
	}
	return 0
}
