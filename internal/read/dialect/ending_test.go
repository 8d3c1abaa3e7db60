package dialect

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func TestEndings(t *testing.T) {
	check(t, map[string]example{
		"plain error":           {message: "boom", want: "plain error"},
		"plain with error.type": {attrs: attrs{"error.type": "404"}, want: "plain ok"},
		"error.type alone":      {attrs: with(toolAttrs, attrs{"error.type": "tool_error"}), want: "genai tool error save(?)"},
		"agent interrupted":     {attrs: with(agentAttrs, attrs{"gen_ai.response.finish_reasons": "interrupt"}), want: "genai agent waiting"},
	})
}

func TestErrorTextsAreKept(t *testing.T) {
	span := example{attrs: with(toolAttrs, attrs{"error.type": "unknown"}), exception: "TimeoutError", message: "no reply"}
	assert.Equal(t, Ending{Outcome: vocab.OutcomeError, ShowsError: true, Type: "TimeoutError", Message: "no reply"},
		new(Reader).Read(span.build(t)).Ending)
}
