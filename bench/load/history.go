package load

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	// capturedPrompt is what the user says in every capture.
	capturedPrompt = "Do the task."
	promptBytes    = 100_000
	linesInMessage = 12
	lineBytes      = 80
)

// history is the texts of earlier messages, about 1 KB each, with the line
// breaks and quotes that JSON has to escape.
type history []string

func newHistory(prose prose) history {
	h := make(history, promptBytes/(linesInMessage*lineBytes)+1)
	for i := range h {
		for range linesInMessage {
			h[i] += prose.take(lineBytes-10) + `"` + prose.take(7) + "\"\n"
		}
	}
	return h
}

// growSpan grows every attribute, of the span or its events, in which the
// framework recorded the prompt.
func (h history) growSpan(span ptrace.Span) {
	growAll := func(attrs pcommon.Map) {
		for _, value := range attrs.All() {
			if strings.Contains(value.Str(), capturedPrompt) {
				value.SetStr(h.grow(value.Str()))
			}
		}
	}
	growAll(span.Attributes())
	for _, event := range span.Events().All() {
		growAll(event.Attributes())
	}
}

// grow puts earlier messages ahead of the user's, in the same form as that
// one. A value that is not a JSON list of messages gets them as plain text.
func (h history) grow(value string) string {
	message := userMessage(gjson.Parse(value))
	if message == "" {
		return strings.Join(h, "") + value
	}
	var earlier strings.Builder
	for _, text := range h {
		if earlier.Len() >= promptBytes {
			break
		}
		earlier.WriteString(strings.Replace(message, strconv.Quote(capturedPrompt), strconv.Quote(text), 1) + ",")
	}
	return strings.Replace(value, message, earlier.String()+message, 1)
}

// userMessage finds the outermost object in a list that holds the prompt.
func userMessage(node gjson.Result) (message string) {
	if node.Type != gjson.JSON {
		return ""
	}
	node.ForEach(func(_, child gjson.Result) bool {
		if !strings.Contains(child.Raw, strconv.Quote(capturedPrompt)) {
			return true
		}
		if node.IsArray() && child.IsObject() {
			message = child.Raw
		} else {
			message = userMessage(child)
		}
		return message == ""
	})
	return message
}
