package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

func (r *Reader) readObject(found *Finding, text string, depth int) (prose string, isObject bool) {
	var f fields
	if !r.readFields(&f, text) {
		return "", false
	}
	f.exitCode = r.findExitCode(&f)
	if f.stdout.Kind == literal.KindString || f.stderr.Kind == literal.KindString {
		r.streams = [2]literal.Value{f.stdout, f.stderr}
	} else if f.content.Kind == literal.KindString {
		r.streams[0] = f.content
	}
	r.unclosed = r.unclosed || f.cut
	r.settled = r.settled || f.hasID || isWhole(f.isError) || isWhole(f.success) || isWhole(f.status) || isWhole(f.failure)
	prose = r.readInner(found, &f, depth)
	r.readExitCode(found, &f)
	if f.isError.Kind == literal.KindTrue || r.isSet(f.failure) || r.isFalse(f.success) {
		found.fail(vocab.CauseResult, r.describe(&f, prose))
	}
	if calls, ok := r.integer(f.toolCalls); ok && calls > 0 {
		found.Nested = uint32(calls)
	}
	r.readStatus(found, &f, prose)
	r.readErrors(found, &f)
	r.readUnflagged(found, &f)
	r.readPayload(found, &f, depth)
	r.readHTTPStatus(found, &f, prose)
	r.readDeferral(found, &f)
	return prose, true
}

func isWhole(value literal.Value) bool { return value.Kind != literal.KindNone && !value.Cut }

// word returns a short string, or the value of a Python enum such as <Status.FAILED: 'failed'>.
func (r *Reader) word(value literal.Value) string {
	switch {
	case len(value.Raw) > maxStatusLine:
		return ""
	case value.Kind == literal.KindString:
		return r.arena.Text(value)
	case value.Kind == literal.KindWord:
		name, _, _ := strings.Cut(value.Raw, ":")
		return shortType(name)
	default:
		return ""
	}
}

func (r *Reader) readStatus(found *Finding, f *fields, prose string) {
	// The status that a read returns is that of the job or the order it looked up.
	own := r.call.Effect != vocab.EffectRead
	cause, status := vocab.CauseNone, r.word(f.status)
	switch {
	case isOneOf(status, "error"), own && failedStatuses.is(status):
		cause = vocab.CauseResult
	case own && isOneOf(status, "rejected"):
		cause = vocab.CauseRejected
	case own && isOneOf(status, "timeout", "timed_out"):
		cause = vocab.CauseTimeout
	case isOneOf(status, "waiting_user"):
		found.Waiting = true
	case isOneOf(status, "waiting_event"):
		found.Waiting, found.ForEvent = true, true
	case r.isShell() && isOneOf(status, "running", "in_progress"):
		found.Unfinished = true
	}
	if cause == vocab.CauseNone || r.isWrite() && r.wasAskedFor(status) {
		return
	}
	if found.fail(cause, r.describe(f, prose)); cause == vocab.CauseRejected {
		found.Nested = 0
	}
}

// readDeferral heeds an MCP result that asks for input, or is the handle of a task that is still at work.
func (r *Reader) readDeferral(found *Finding, f *fields) {
	status := ""
	switch resultType := r.word(f.resultType); {
	case resultType == "input_required":
		status = resultType
	case resultType == "task":
		status = r.word(f.status)
	case f.task.Kind == literal.KindObject && literal.Field(f.task.Raw, "taskId") != "":
		status = literal.Text(literal.Field(f.task.Raw, "status"))
	}
	found.Waiting = found.Waiting || status == "input_required"
	found.Unfinished = found.Unfinished || status == "working"
}

func (r *Reader) isSet(failure literal.Value) bool {
	if failure.Cut {
		// A cut word may be the start of null.
		return len(failure.Raw) > 1 && failure.Kind != literal.KindWord
	}
	if failure.Kind == literal.KindObject && len(failure.Raw) <= maxStatusLine && failure.Raw[0] == '{' {
		// Some APIs always send one, such as {"code": 0, "message": ""}.
		members := literal.Open(failure.Raw)
		for _, value, ok := members.Member(); ok; _, value, ok = members.Member() {
			if !r.isBlank(value) {
				return true
			}
		}
		return !members.Whole()
	}
	return !r.isBlank(failure)
}

func (r *Reader) isBlank(value literal.Value) bool {
	if value.Empty() || len(value.Raw) > maxStatusLine {
		return value.Empty()
	}
	text := strings.TrimSpace(r.arena.Text(value))
	return text == "" || noErrors.is(text) || successStatuses.is(text)
}

func (r *Reader) isFalse(success literal.Value) bool {
	switch success.Kind {
	case literal.KindFalse, literal.KindNumber:
		return success.Empty()
	case literal.KindString:
		return isOneOf(r.arena.Text(success), "false")
	default:
		return false
	}
}

// describe returns the text that best says what went wrong.
func (r *Reader) describe(f *fields, prose string) string {
	if f.failure.Kind == literal.KindObject && !f.failure.Empty() {
		var inner fields
		if r.readFields(&inner, f.failure.Raw); inner.message.Kind != literal.KindString {
			return f.failure.Raw
		}
		return r.arena.Text(inner.message)
	}
	for _, value := range [...]literal.Value{f.failure, f.errorText, f.message, f.output, f.content} {
		if value.Kind == literal.KindString && !value.Empty() {
			return r.arena.Text(value)
		}
	}
	return prose
}

func isOneOf(text string, options ...string) bool {
	for _, option := range options {
		if len(text) == len(option) && strings.EqualFold(text, option) {
			return true
		}
	}
	return false
}
