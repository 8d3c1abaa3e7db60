package dialect

import (
	"encoding/json"
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// structured returns the example with its messages as maps and arrays.
func structured(e example) example {
	decode := func(from attrs) attrs {
		to := maps.Clone(from)
		for _, name := range []string{"gen_ai.input.messages", "gen_ai.output.messages"} {
			var value any
			if text, ok := from[name].(string); ok && json.Unmarshal([]byte(text), &value) == nil {
				to[name] = value
			}
		}
		return to
	}
	e.attrs = decode(e.attrs)
	e.events = append([]event(nil), e.events...)
	for i := range e.events {
		e.events[i].attrs = decode(e.events[i].attrs)
	}
	return e
}

// canonical describes an observation whatever the spelling of its JSON.
func canonical(o *Observation) string {
	respell := func(p *Payload) {
		var value any
		if p.Text = literal.Text(p.Text); json.Unmarshal([]byte(p.Text), &value) == nil {
			text, _ := json.Marshal(value)
			p.Text = string(text)
		}
	}
	for _, p := range []*Payload{&o.Call.Arguments, &o.Result, &o.Reply} {
		respell(p)
	}
	for i := range o.Requests {
		respell(&o.Requests[i].Arguments)
	}
	for i := range o.Answers {
		respell(&o.Answers[i].Result)
	}
	return describe(o) + " says " + o.Reply.Text
}

func TestStructuredMessagesReadLikeText(t *testing.T) {
	const asks = `{"type":"tool_call","id":"1","name":"save","arguments":{"path":"a<b>.md","n":7}}`
	reply := func(base attrs, parts string) example {
		return example{attrs: with(base, attrs{"gen_ai.output.messages": `[{"role":"assistant","parts":[` + parts + `]}]`})}
	}
	own := map[string]example{
		"text":     reply(chatAttrs, `{"type":"reasoning","content":"hm"},{"type":"text","content":"It \"worked\"."}`),
		"nothing":  reply(chatAttrs, ``),
		"approval": reply(agentAttrs, asks+`,{"type":"function_approval_request"}`),
		"approved": reply(agentAttrs, `{"type":"function_approval_request"},{"type":"function_approval_response"}`),
		"history":  {attrs: chatWithHistory(3)},
		"wrapped": {attrs: with(chatAttrs, attrs{"gen_ai.input.messages": `{"messages":[{"role":"assistant","parts":[` + asks + `]},` +
			`{"role":"tool","parts":[{"type":"tool_call_response","id":"1","is_error":true,"response":{"ok":false}}]}]}`})},
	}
	for _, group := range []map[string]example{own, genAIExamples, documentedExamples, variantExamples} {
		for name, e := range group {
			same := structured(e)
			assert.Equal(t, canonical(new(Reader).Read(e.build(t))), canonical(new(Reader).Read(same.build(t))), name)
		}
	}
}

func TestAListOfMessagesInJSON(t *testing.T) {
	check(t, map[string]example{"each a string": {
		attrs: with(chatAttrs, attrs{"gen_ai.input.messages": []any{
			`{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"save"}]}`,
			`{"role":"tool","parts":[{"type":"tool_call_response","id":"1","response":7}]}`,
		}}),
		want: "genai llm ok answers save#1 -> 7",
	}})
}

func TestEncode(t *testing.T) {
	value := pcommon.NewValueEmpty()
	require.NoError(t, value.FromRaw([]any{
		attrs{"a\"b": []any{}}, attrs{}, nil, true, int64(1) << 60, 0.123456789, math.NaN(), "<a>\n\x00", []byte("hi"),
	}))
	assert.Equal(t, `[{"a\"b":[]},{},null,true,1152921504606846976,0.123456789,"NaN","<a>\n\u0000","aGk="]`, encode(value)) //nolint:testifylint // the spelling matters
}
