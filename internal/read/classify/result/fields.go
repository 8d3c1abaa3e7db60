package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// fields are the top-level members of a result that say how the call went.
type fields struct {
	isError, failure, success, status, denied    literal.Value
	message, output, content, structured, result literal.Value
	metadata, toolCalls, response                literal.Value
	exitCode, timedOut, running, signal          literal.Value
	// errors is a list or a count of what went wrong, data what a request returned, and results those of a batch.
	errors, data, results, httpStatus literal.Value
	// resultType and task are MCP's, and node is Copilot's rendered prompt element.
	resultType, task, node literal.Value
	// kind and value are those of a content block, or of a tagged output.
	kind, value literal.Value
	// returnCode, rc and code are not always exit codes.
	returnCode, rc, code literal.Value
	stdout, stderr       literal.Value
	// hasStreams is set when there is a stdout or a stderr.
	hasStreams bool
	// interrupted is set when the command was stopped, or left to run on.
	interrupted bool
	// hasID is set when the result names a thing, as that of a write does the thing that it made.
	hasID bool
	// cut is set when the object breaks off.
	cut   bool
	count int
}

// place returns where a member of some name is kept, or nil. Most names are common to many tools.
func (f *fields) place(name string) *literal.Value {
	switch name {
	case "isError", "is_error":
		return &f.isError
	case "error", "Error":
		return &f.failure
	case "success", "ok", "successful", "Success", "succeeded", "is_success", "isSuccess",
		"successfull": // Composio
		return &f.success
	case "status", "Status":
		return &f.status
	case "errors", "Errors", "failed", "failures", "error_messages", "validation_errors", "failed_items",
		"errorMessages",              // Jira
		"operations_failed",          // MCP Atlassian
		"userErrors",                 // Shopify
		"Failed", "FailedEntryCount": // AWS
		return &f.errors
	case "status_code", "statusCode", "StatusCode", "http_status", "httpStatus", "http_code", "http_status_code":
		return &f.httpStatus
	case "exit_code", "exitCode", "exitcode", "ExitCode", "exit_status", "exitStatus":
		return &f.exitCode
	case "returncode", "return_code", "returnCode":
		return &f.returnCode
	case "rc",
		"exit": // opencode
		return &f.rc
	case "code":
		return &f.code
	case "running", "is_running", "isRunning", "still_running":
		return &f.running
	case "timed_out", "timedOut":
		return &f.timedOut
	case "signal":
		return &f.signal
	case "denied":
		return &f.denied
	case "type":
		return &f.kind
	case "text", "value":
		return &f.value
	case "message", "error_message", "errorMessage", "reason", "detail",
		"exception_info": // mini-swe-agent
		return &f.message
	case "stdout", "output",
		"output_tail": // mini-swe-agent
		return &f.stdout
	case "stderr":
		return &f.stderr
	case "content":
		return &f.content
	case "structuredContent", "structured_content":
		return &f.structured
	case "result":
		return &f.result
	case "results":
		return &f.results
	case "response":
		return &f.response
	case "data":
		return &f.data
	case "metadata":
		return &f.metadata
	case "tool_calls":
		return &f.toolCalls
	case "resultType":
		return &f.resultType
	case "task":
		return &f.task
	case "node":
		return &f.node
	}
	return nil
}

func (r *Reader) readFields(f *fields, text string) (isObject bool) {
	members := literal.Open(text)
	for key, value, ok := members.Member(); ok; key, value, ok = members.Member() {
		f.count++
		name := r.arena.Text(key)
		if place := f.place(name); place != nil && (place != &f.errors || f.errors.Empty()) {
			*place = value
		}
		switch name {
		case "interrupted", "timedOutAfterMs", "backgroundTaskId":
			f.interrupted = f.interrupted || r.isSet(value)
		case "stdout", "stderr":
			f.hasStreams = true
		case "id", "key", "url", "html_url", "sha":
			f.hasID = f.hasID || !value.Empty()
		}
		f.cut = value.Cut
	}
	if f.output = f.stdout; !f.stderr.Empty() {
		f.output = f.stderr
	}
	if !members.Whole() {
		// An object that other text follows is whole. One that ends between two members is not.
		f.cut = f.cut || text[0] == '{' && literal.Only(text).Cut
		// Python prints the flag last, so it outlives a cut in the middle.
		if end := strings.TrimSuffix(text, ")"); strings.HasSuffix(end, " isError=True") {
			f.isError.Kind = literal.KindTrue
		} else if strings.HasSuffix(end, " isError=False") {
			f.isError.Kind = literal.KindFalse
		}
	}
	return f.count > 0
}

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
	if named, _ := leadingType(text); named != "" {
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
