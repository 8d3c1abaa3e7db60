package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxStatusLine is the length of the longest line that is taken for a tool's own words.
const maxStatusLine = 200

// errorPrefixes start the text that tools and frameworks return in place of raising an error.
var errorPrefixes = []string{
	"Error:", "ERROR:", "Error executing tool", "Error executing command", "Error calling tool", "MCP error -",
	"An error occurred while running the tool", "<tool_use_error>",
}

// headerPhrases start the lines that some shell tools put above the exit code, in any case.
var headerPhrases = []string{"chunk id:", "wall time:"}

func (r *Reader) readProse(found *Finding, text string) {
	shell := r.effect == vocab.EffectShell
	for shell && startsWithAny(text, headerPhrases) > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	first := firstLine(text)
	opening := trimOpening(first)
	if r.readStatedExit(found, opening, text) {
		return
	}
	switch {
	case found.heed(stockMeaning(text), text):
	case hasErrorPrefix(first) || shell && hasErrorPrefix(opening):
		if _, rest, _ := strings.Cut(first, ": "); !r.readExit(found, rest, text, false) {
			found.fail(vocab.CauseResult, text)
		}
	case !shell && len(first) == len(text) && startsWithErrno(text):
		found.fail(vocab.CauseResult, text)
	case shell:
		readNoExit(found, opening, text)
	case len(first) == len(text) && startsWithAny(opening, timeoutPhrases) > 0:
		found.fail(vocab.CauseTimeout, text)
	}
}

func firstLine(text string) string {
	text = text[:min(len(text), maxStatusLine)]
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end]
	}
	return text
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
		if text[0]|lowerCase == phrase[0]|lowerCase && len(text) >= len(phrase) && strings.EqualFold(text[:len(phrase)], phrase) {
			return len(phrase)
		}
	}
	return 0
}
