package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// fields are the top-level members of a result that say how the call went.
type fields struct {
	isError, failure, success, status, exitCode, timedOut literal.Value
	message, output, content, structured, result          literal.Value
	metadata, toolCalls, response, running, signal        literal.Value
	// kind and value are those of a content block, or of a tagged output.
	kind, value literal.Value
	denied      literal.Value
	// returnCode, rc and code are not always exit codes.
	returnCode, rc, code literal.Value
	// hasStreams is set when there is a stdout or a stderr.
	hasStreams bool
	// interrupted is set when the command was stopped, or left to run on.
	interrupted bool
	count       int
}

func (r *Reader) readFields(f *fields, text string) (isObject bool) {
	members := literal.Open(text)
	for key, value, ok := members.Member(); ok; key, value, ok = members.Member() {
		f.count++
		switch name := r.arena.Text(key); name {
		case "isError", "is_error":
			f.isError = value
		case "error", "Error":
			f.failure = value
		case "success", "ok", "successful", "Success":
			f.success = value
		case "status", "Status":
			f.status = value
		case "exit_code", "exitCode", "exitcode", "ExitCode", "exit_status", "exitStatus":
			f.exitCode = value
		case "returncode", "return_code", "returnCode":
			f.returnCode = value
		case "rc":
			f.rc = value
		case "code":
			f.code = value
		case "running", "is_running", "isRunning", "still_running":
			f.running = value
		case "interrupted", "timedOutAfterMs", "backgroundTaskId":
			f.interrupted = f.interrupted || r.isSet(value)
		case "denied":
			f.denied = value
		case "signal":
			f.signal = value
		case "type":
			f.kind = value
		case "text", "value":
			f.value = value
		case "response":
			f.response = value
		case "timed_out", "timedOut":
			f.timedOut = value
		case "message", "error_message", "errorMessage", "reason", "detail", "exception_info":
			f.message = value
		case "stderr", "output", "stdout":
			f.hasStreams = f.hasStreams || name != "output"
			if f.output.Empty() || !value.Empty() && name == "stderr" {
				f.output = value
			}
		case "content":
			f.content = value
		case "structuredContent", "structured_content":
			f.structured = value
		case "result":
			f.result = value
		case "metadata":
			f.metadata = value
		case "tool_calls":
			f.toolCalls = value
		}
	}
	if !members.Whole() && strings.HasSuffix(strings.TrimSuffix(text, ")"), " isError=True") {
		// Python prints the flag last, so it outlives a cut in the middle.
		f.isError.Kind = literal.KindTrue
	}
	return f.count > 0
}

func (r *Reader) readObject(found *Finding, text string, depth int) (prose string, isObject bool) {
	var f fields
	if !r.readFields(&f, text) {
		return "", false
	}
	f.exitCode = r.findExitCode(&f)
	prose = r.readInner(found, &f, depth)
	r.readExitCode(found, &f)
	if f.isError.Kind == literal.KindTrue || r.isSet(f.failure) || r.isFalse(f.success) {
		found.fail(vocab.CauseResult, r.describe(&f, prose))
	}
	if calls, ok := r.integer(f.toolCalls); ok && calls > 0 {
		found.Nested = uint32(calls)
	}
	if f.status.Kind == literal.KindString {
		r.readStatus(found, &f, prose)
	}
	return prose, true
}

func (r *Reader) readStatus(found *Finding, f *fields, prose string) {
	// The status that a read returns is that of the job or the order it looked up.
	own := r.effect != vocab.EffectRead
	switch status := r.arena.Text(f.status); {
	case isOneOf(status, "error"), own && isOneOf(status, "failed", "failure"):
		found.fail(vocab.CauseResult, r.describe(f, prose))
	case own && isOneOf(status, "rejected"):
		found.fail(vocab.CauseRejected, r.describe(f, prose))
		found.Nested = 0
	case own && isOneOf(status, "timeout", "timed_out"):
		found.fail(vocab.CauseTimeout, r.describe(f, prose))
	case isOneOf(status, "waiting_user"):
		found.Waiting = true
	case isOneOf(status, "waiting_event"):
		found.Waiting, found.ForEvent = true, true
	case r.effect == vocab.EffectShell && isOneOf(status, "running", "in_progress"):
		found.Unfinished = true
	}
}

func (r *Reader) isSet(failure literal.Value) bool {
	if failure.Cut {
		// A cut word may be the start of null.
		return len(failure.Raw) > 1 && failure.Kind != literal.KindWord
	}
	return !failure.Empty() && !isOneOf(strings.TrimSpace(r.arena.Text(failure)), "", "none", "null", "false")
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
	for _, value := range [...]literal.Value{f.failure, f.message, f.output, f.content} {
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
