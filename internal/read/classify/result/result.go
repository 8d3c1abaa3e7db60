// Package result finds the failure that a tool reports in its result. It goes
// by the result's structure, and never searches good output for alarming words.
package result

import (
	"math"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxEnvelopes is how many quotes and MCP results deep a failure is looked for.
const maxEnvelopes = 8

// Finding is what a result says about its call.
type Finding struct {
	// Cause is set when the call failed.
	Cause    vocab.Cause
	ExitCode int32
	// Message describes the failure. It is valid until the next Read.
	Message string
	// Waiting is set for a pause, and ForEvent when it is not for a person.
	Waiting, ForEvent bool
	// Denied is set when a person or a policy refused the call.
	Denied bool
	// Unfinished is set for a command that has no exit code yet.
	Unfinished bool
	// Nested is the number of tool calls that a workflow reports.
	Nested uint32
}

// fail notes a failure. The most specific cause and the first message are kept.
func (f *Finding) fail(cause vocab.Cause, message string) {
	f.Cause = f.Cause.Sharpen(cause)
	if f.Message == "" {
		f.Message = message
	}
}

// heed notes what a stock text means, and reports whether that is anything.
func (f *Finding) heed(means Meaning, text string) bool {
	switch means.Outcome {
	case vocab.OutcomeError:
		f.fail(means.Cause, text)
	case vocab.OutcomeWaiting:
		f.Waiting, f.ForEvent = true, means.ForEvent
	case vocab.OutcomeDenied:
		f.Denied = true
	default:
		return false
	}
	return true
}

// Exit adds an exit code that the producer states outside the result.
func (f *Finding) Exit(code int64, output string) {
	if code != 0 {
		f.exit(clamp(code), false, output)
	}
}

// Reader reads results. Its zero value is ready, and it is not safe for concurrent use.
type Reader struct {
	arena  literal.Arena
	effect vocab.Effect
	// quotesFile is set when the text may end with lines of a file.
	quotesFile bool
}

// Read returns what the result of a tool with the given effect says.
func (r *Reader) Read(text string, effect vocab.Effect) Finding {
	r.effect, r.quotesFile = effect, false
	return r.readAll(text)
}

// ReadEdit is Read for a tool that edits a file, and may show the lines that it changed.
func (r *Reader) ReadEdit(text string, effect vocab.Effect) Finding {
	r.effect, r.quotesFile = effect, effect != vocab.EffectShell
	return r.readAll(text)
}

func (r *Reader) readAll(text string) Finding {
	r.arena.Reset()
	var found Finding
	r.read(&found, text, 0)
	if found.ExitCode == 0 {
		found.heed(stockMeaning(found.Message), found.Message)
	}
	return found
}

// read looks for a failure in text, and returns the prose that the envelopes hold.
func (r *Reader) read(found *Finding, text string, depth int) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" || depth > maxEnvelopes {
		return ""
	}
	switch {
	case text[0] == '{' && r.effect == vocab.EffectShell && r.readStatedExit(found, "", text):
		// The object is the command's own output, such as a line of its log.
		return text
	case text[0] == '{' || isPythonResult(text):
		if prose, ok := r.readObject(found, text, depth); ok {
			return prose
		}
	case text[0] == '"' || text[0] == '\'':
		if quoted := literal.Only(text); quoted.Kind == literal.KindString {
			return r.read(found, r.arena.Text(quoted), depth+1)
		}
	case text[0] == '[':
		if block, ok := r.firstBlock(text); ok {
			return r.read(found, block, depth+1)
		}
	}
	r.readProse(found, text)
	return text
}

// integer reads a whole number, quoted or not, and clamps it to 32 bits.
func (r *Reader) integer(value literal.Value) (int32, bool) {
	if value.Kind != literal.KindNumber && value.Kind != literal.KindString {
		return 0, false
	}
	return parseInteger(r.arena.Text(value))
}

func parseInteger(text string) (int32, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, false
	}
	return clamp(n), true
}

func clamp(n int64) int32 {
	if n > math.MaxInt32 && n <= math.MaxUint32 {
		// Windows prints its exit codes unsigned.
		return int32(uint32(n))
	}
	return int32(max(math.MinInt32, min(n, math.MaxInt32)))
}
