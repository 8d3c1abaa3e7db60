package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// readInner reads what an MCP result or a framework's envelope holds.
func (r *Reader) readInner(found *Finding, f *fields, depth int) (prose string) {
	if f.content.Kind == literal.KindList {
		if block, ok := r.firstBlock(f.content.Raw); ok {
			prose = r.read(found, block, depth+1)
		}
	}
	if f.structured.Kind == literal.KindObject {
		r.read(found, f.structured.Raw, depth+1)
	}
	if f.kind.Raw == `"execution-denied"` || f.denied.Kind == literal.KindTrue && f.count <= 2 && r.call.Effect != vocab.EffectRead {
		found.Denied = true
	}
	if f.kind.Kind == literal.KindString && f.value.Kind != literal.KindNone {
		switch r.arena.Text(f.kind) {
		case "error-text", "error-json":
			prose = r.read(found, f.value.Raw, depth+1)
			found.fail(vocab.CauseResult, prose)
		case "text", "json", "content":
			prose = r.read(found, f.value.Raw, depth+1)
		}
	}
	if f.count == 1 && f.node.Kind == literal.KindObject {
		return r.read(found, firstText(f.node.Raw), depth+1)
	}
	// Frameworks that want an object wrap a returned text like this.
	for _, inner := range [...]*literal.Value{&f.result, &f.stdout, &f.content, &f.value, &f.response, &f.message} {
		if f.count == 1 && inner.Kind == literal.KindString && !f.hasStreams {
			r.streams = [2]literal.Value{}
			return r.read(found, r.shortened(*inner), depth+1)
		}
	}
	// Anything else under these names is the tool's data, and so is all that a command printed.
	for _, inner := range [...]*literal.Value{&f.result, &f.response, &f.stdout} {
		if inner.Kind != literal.KindNone && f.exitCode.Kind == literal.KindNone && r.isMCP(*inner) {
			return r.read(found, inner.Raw, depth+1)
		}
	}
	return prose
}

// shortened decodes a string, but of a long text only the start, unless its end may have an exit code.
func (r *Reader) shortened(value literal.Value) string {
	if len(value.Raw) > maxOutput && !r.isShell() && value.Raw[1] != '{' && !isPythonResult(value.Raw[1:]) {
		value.Raw, value.Cut = value.Raw[:maxOutput], true
	}
	return r.arena.Text(value)
}

// resultLabels are what a tool puts before the object that it got back.
var resultLabels = wordsOf("api response:|response:|result:")

// presented returns the object that a text shows in a block of Markdown or after a bare label, or else nothing.
func presented(text string) string {
	if strings.HasPrefix(text, "```") {
		_, text, _ = strings.Cut(strings.TrimSuffix(text, "```"), "\n")
	} else if n := resultLabels.prefixOf(text); n > 0 {
		text = text[n:]
	} else {
		return ""
	}
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		return ""
	}
	return text
}

// firstText returns the first text in one of Copilot's rendered prompt elements, still in quotes.
func firstText(node string) string {
	_, rest, _ := strings.Cut(node, `"text":`)
	text, _ := literal.Scan(rest)
	return text.Raw
}

var mcpFields = wordsOf("content|iserror|is_error|meta|structured")

// isMCP reports whether a value is an MCP result, as an object or inside a string.
func (r *Reader) isMCP(value literal.Value) bool {
	text := value.Raw
	if value.Kind == literal.KindString {
		// Most strings are not one, and their start shows it: here are a brace, quotes and escaped line breaks.
		if !isPythonResult(text[1:]) && (!strings.HasPrefix(text[1:], "{") || mcpFields.prefixOf(strings.TrimLeft(text, `{"'\n _`)) == 0) {
			return false
		}
		text = r.arena.Text(value)
	} else if value.Kind != literal.KindObject {
		return false
	}
	var inner fields
	r.readFields(&inner, text)
	if inner.isError.Kind != literal.KindNone || inner.content.Kind != literal.KindList {
		return inner.isError.Kind != literal.KindNone
	}
	_, ok := r.firstBlock(inner.content.Raw)
	return ok
}

func isPythonResult(text string) bool {
	for _, start := range [...]string{"meta=", "_meta=", "content=[", "CallToolResult(", "ToolResult(", "CompletedProcess("} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// firstBlock returns the first text in a list of MCP content blocks.
func (r *Reader) firstBlock(list string) (string, bool) {
	items := literal.Open(list)
	for item, ok := items.Item(); ok && item.Kind == literal.KindObject; item, ok = items.Item() {
		var kind, text literal.Value
		members, count := literal.Open(item.Raw), 0
		for key, value, ok := members.Member(); ok; key, value, ok = members.Member() {
			count++
			switch r.arena.Text(key) {
			case "type":
				kind = value
			case "text", "json":
				text = value
			}
		}
		if count == 1 && text.Kind != literal.KindNone {
			// Bedrock's blocks have no type.
			return r.arena.Text(text), true
		}
		switch r.arena.Text(kind) {
		case "text":
			return r.arena.Text(text), text.Kind == literal.KindString
		case "image", "audio", "resource", "resource_link":
		default:
			return "", false
		}
	}
	return "", false
}
