package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/classify/literal"
	"github.com/runfailure/runfailure/internal/vocab"
)

// fields are the top-level members of a result that say how the call went.
type fields struct {
	isError, failure, success, status, exitCode, timedOut literal.Value
	message, output, content, structured, result          literal.Value
	metadata, toolCalls                                   literal.Value
}

func (r *Reader) readFields(f *fields, text string) (isObject bool) {
	members := literal.Open(text)
	for key, value, ok := members.Member(); ok; key, value, ok = members.Member() {
		isObject = true
		switch r.arena.Text(key) {
		case "isError", "is_error":
			f.isError = value
		case "error", "Error":
			f.failure = value
		case "success", "ok", "successful", "Success":
			f.success = value
		case "status", "Status":
			f.status = value
		case "exit_code", "exitCode", "exitcode", "ExitCode", "exit_status", "exitStatus", "returncode", "return_code", "returnCode":
			f.exitCode = value
		case "timed_out", "timedOut":
			f.timedOut = value
		case "message", "error_message", "errorMessage", "reason", "detail", "exception_info":
			f.message = value
		case "stderr", "output", "stdout":
			if f.output.Empty() || !value.Empty() && r.arena.Text(key) == "stderr" {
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
	return isObject
}

func (r *Reader) readObject(found *Finding, text string, depth int) (prose string, isObject bool) {
	var f fields
	if !r.readFields(&f, text) {
		return "", false
	}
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

// readInner reads what an MCP result holds.
func (r *Reader) readInner(found *Finding, f *fields, depth int) (prose string) {
	if f.content.Kind == literal.KindList {
		if block, ok := r.firstBlock(f.content.Raw); ok {
			prose = r.read(found, block, depth+1)
		}
	}
	if f.structured.Kind == literal.KindObject {
		r.read(found, f.structured.Raw, depth+1)
	}
	if f.result.Kind == literal.KindObject {
		// Any other object under "result" is the tool's data.
		var inner fields
		if r.readFields(&inner, f.result.Raw); inner.isError.Kind != literal.KindNone {
			prose = r.read(found, f.result.Raw, depth+1)
		}
	}
	return prose
}

func (r *Reader) readExitCode(found *Finding, f *fields) {
	if r.effect == vocab.EffectShell && f.exitCode.Kind == literal.KindNone && f.metadata.Kind == literal.KindObject {
		var metadata fields
		r.readFields(&metadata, f.metadata.Raw)
		f.exitCode = metadata.exitCode
	}
	code, ok := r.integer(f.exitCode)
	switch {
	case f.timedOut.Kind == literal.KindTrue && r.effect == vocab.EffectShell:
		found.fail(vocab.CauseTimeout, r.describe(f, ""))
	case f.exitCode.Kind == literal.KindNull:
		found.Unfinished = r.effect == vocab.EffectShell
	case ok && code != 0:
		timedOut := code == noExitCode && (saysTimeout(f.message.Raw) || saysTimeout(f.failure.Raw) || saysTimeout(f.output.Raw))
		found.exit(code, timedOut, r.describe(f, ""))
	}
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
