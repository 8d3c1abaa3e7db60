package load

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

const inputMessages = "gen_ai.input.messages"

// structuredKeys are the attributes that the GenAI conventions would rather have as maps and arrays.
var structuredKeys = []string{inputMessages, "gen_ai.output.messages", "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"}

// Structured is Captures for the frameworks that record messages as the GenAI
// conventions say, with maps and arrays in place of their JSON.
func Structured(seed uint64, shape Shape, files fs.FS) (*Load, error) {
	l, err := Captures(seed, shape, files)
	if err != nil {
		return nil, err
	}
	source := slices.DeleteFunc(l.source.(captures), func(c *capture) bool { return !c.structure() })
	if len(source) == 0 {
		return nil, errors.New("found no capture with " + inputMessages)
	}
	l.source = source
	return l, nil
}

// structure decodes the capture's JSON, and reports whether a prompt was among it.
func (c *capture) structure() (hasPrompt bool) {
	decodeAll := func(attrs pcommon.Map) {
		for key, value := range attrs.All() {
			if !slices.Contains(structuredKeys, key) || !gjson.Valid(value.Str()) {
				continue
			}
			if parsed := gjson.Parse(value.Str()); parsed.Type == gjson.JSON {
				decode(parsed, value)
				hasPrompt = hasPrompt || key == inputMessages
			}
		}
	}
	for _, resource := range c.spans {
		span := resource.ScopeSpans().At(0).Spans().At(0)
		decodeAll(span.Attributes())
		for _, event := range span.Events().All() {
			decodeAll(event.Attributes())
		}
	}
	return hasPrompt
}

// decode keeps the order of members, which a Go map would lose.
func decode(from gjson.Result, to pcommon.Value) {
	switch {
	case from.IsObject():
		members := to.SetEmptyMap()
		for name, member := range from.ForEach {
			decode(member, members.PutEmpty(name.Str))
		}
	case from.IsArray():
		items := to.SetEmptySlice()
		for _, item := range from.ForEach {
			decode(item, items.AppendEmpty())
		}
	case from.IsBool():
		to.SetBool(from.Bool())
	case from.Type == gjson.Number:
		to.SetDouble(from.Num)
	case from.Type == gjson.String:
		to.SetStr(from.Str)
	}
}
