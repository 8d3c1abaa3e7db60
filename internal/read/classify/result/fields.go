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
	// errorCode, errorText and state may also be those of a thing that was looked up or written.
	errorCode, errorText, state literal.Value
	// done is a flag named for what a write was to do, and class may be that of an error.
	done, class literal.Value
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
