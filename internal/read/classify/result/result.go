// Package result says what a tool's result, an error or a model's reply means. It goes by a
// result's structure and by how it opens, and never searches good output for alarming words.
//
// What it knows of other programs stands in tables, each in a file of its own with no logic.
package result

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxEnvelopes is how many quotes and MCP results deep a failure is looked for.
const maxEnvelopes = 8

// Call is what is known of a call, as far as that bears on what its result means.
type Call struct {
	Effect vocab.Effect
	// Assumed is set when the tool counts as a write only for want of a clue. It may well return an answer in prose.
	Assumed bool
	// EditsFile is set for a tool that may show the lines that it changed, or a linter's findings.
	EditsFile bool
	// Name has the words of the tool's name.
	Name []string
	// Arguments are as they were recorded. A result may repeat them.
	Arguments string
	// IsCheck is set for a command line with a check in it, and Masked if the exit code may be another command's.
	IsCheck, Masked bool
	// Delivers is set when a check may push, publish or deploy.
	Delivers bool
	// ExitEcho is what the line prints last, if that ends in $? and so in its check's exit code.
	ExitEcho string
	// Unknown is set when the command line, or even the tool, is not known.
	Unknown bool
	// Cut is set when the producer says that it shortened the result.
	Cut bool
	// ExitCode is one that the producer states outside the result.
	ExitCode    int64
	HasExitCode bool
}

// Finding is what a result says about its call.
type Finding struct {
	// Cause is set when the call failed.
	Cause                vocab.Cause
	ExitCode, HTTPStatus int32
	// Message describes the failure. It is valid until Reset.
	Message string
	// Waiting is set for a pause, and ForEvent when it is not for a person.
	Waiting, ForEvent bool
	// Denied is set when a person or a policy refused the call.
	Denied bool
	// Unfinished is set for a command or a task that has not ended yet.
	Unfinished bool
	Output     record.Output
	Sight      record.Sight
	// Refusal is the line that says why a delivery was not taken. It is valid until Reset.
	Refusal string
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
		f.fail(means.Cause, withoutHeading(text))
	case vocab.OutcomeWaiting:
		f.Waiting, f.ForEvent = true, means.ForEvent
	case vocab.OutcomeDenied:
		f.Denied = true
	default:
		return means == harmless
	}
	return true
}

// Reader reads results. Its zero value is ready, and it is not safe for concurrent use.
type Reader struct {
	arena literal.Arena
	// lowered is the memory of the text that is being compared with a table.
	lowered []byte

	call Call
	seen
}

// seen is what a Reader has met so far in one result.
type seen struct {
	// exited is set once there is an exit code, and settled once anything states the outcome.
	exited, settled bool
	// unclosed is set when an object broke off, so that a flag at its end would be lost.
	unclosed bool
	// parts counts the objects inside it that were opened.
	parts int
	// streams are what a command printed, where the result has fields for that.
	streams [2]literal.Value
}

// Reset makes the memory of the messages found so far available again.
func (r *Reader) Reset() { r.arena.Reset() }

// Read returns what the result of a call says.
func (r *Reader) Read(text string, call Call) Finding {
	r.call, r.seen = call, seen{exited: call.HasExitCode}
	var found Finding
	prose := r.read(&found, text, 0)
	if call.HasExitCode && call.ExitCode != 0 {
		found.exit(clamp(call.ExitCode), false, prose)
	}
	if found.ExitCode == 0 && found.Message != "" {
		found.heed(stockMeaning(found.Message), found.Message)
	}
	if call.IsCheck || call.Unknown {
		r.readOutput(&found, prose)
	}
	if found == (Finding{}) && !r.settled && !r.exited {
		found.Sight = r.sight(text, prose)
	}
	r.call, r.seen = Call{}, seen{}
	return found
}

// Unwrap returns the text inside a result's envelopes, or else the result. It is valid until Reset.
func (r *Reader) Unwrap(text string) string {
	prose := r.read(new(Finding), text, 0)
	r.seen = seen{}
	return cmp.Or(prose, text)
}

func (r *Reader) isShell() bool { return r.call.Effect == vocab.EffectShell }

func (r *Reader) isWrite() bool { return r.call.Effect == vocab.EffectWrite }

func (r *Reader) surelyWrites() bool { return r.isWrite() && !r.call.Assumed }

// read looks for a failure in text, and returns the prose that the envelopes hold.
func (r *Reader) read(found *Finding, text string, depth int) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" || depth > maxEnvelopes {
		return ""
	}
	switch {
	case text[0] == '{' && r.isShell() && r.readStatedExit(found, "", text):
		// The object is the command's own output, such as a line of its log.
		return text
	case text[0] == '{':
		if prose, ok := r.readObject(found, text, depth); ok {
			return prose
		}
	case r.isRepr(reprMembers(text)):
		if prose, ok := r.readObject(found, reprMembers(text), depth); ok {
			return prose
		}
	case r.readPair(found, text), text[0] == '<' && r.readMarkup(found, text):
		return text
	case literal.IsQuoted(text):
		if quoted := literal.Only(text); quoted.Kind == literal.KindString {
			return r.read(found, r.arena.Text(quoted), depth+1)
		}
	case text[0] == '[':
		if block, ok := r.firstBlock(text); ok {
			return r.read(found, block, depth+1)
		}
		if isData(text) {
			r.readBatch(found, text, true, depth)
			return text
		}
	case r.isWrite():
		if object := presented(text); object != "" {
			return r.read(found, object, depth+1)
		}
	}
	r.readProse(found, text)
	return text
}

// isData tells a list of values from a text that opens with a tag, such as [ERROR].
func isData(list string) bool {
	rest := strings.TrimLeft(list[1:], " \t\r\n")
	return rest != "" && strings.IndexByte(`{["'(`, rest[0]) >= 0
}

// integer reads a whole number, quoted or not, and clamps it to 32 bits.
func (r *Reader) integer(value literal.Value) (int32, bool) {
	if value.Kind != literal.KindNumber && value.Kind != literal.KindString {
		return 0, false
	}
	return parseInteger(r.arena.Text(value))
}

func parseInteger(text string) (int32, bool) {
	if text == "" || !isDigit(text[len(text)-1]) {
		// ParseInt would allocate its error.
		return 0, false
	}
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
