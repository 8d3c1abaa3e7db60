package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// bare marks arguments that are not an object as the value of the only one.
func bare(arguments Payload) Payload {
	if arguments.Recorded && !literal.IsObject(arguments.Text) && strings.TrimSpace(arguments.Text) != "" {
		arguments.Text, arguments.Bare = literal.Text(arguments.Text), true
	}
	return arguments
}

// inside returns the value in an envelope that has this one member, or else p.
func inside(p Payload, member string) Payload {
	if value, ok := literal.OnlyMember(p.Text, member); ok {
		return recorded(literal.Text(value))
	}
	return p
}

// decorated unwraps the {"args": […], "kwargs": {…}} that function decorators record.
func decorated(arguments Payload) Payload {
	if members := literal.Members(arguments.Text); !members.Next() || members.Key != "args" {
		return arguments
	}
	args, kwargs := literal.Field(arguments.Text, "args"), literal.Field(arguments.Text, "kwargs")
	if !literal.IsArray(args) || !literal.IsObject(kwargs) {
		return arguments
	}
	if literal.First(args) == "" {
		return recorded(kwargs)
	}
	if only, ok := onlyElement(args); ok && literal.IsEmpty(kwargs) {
		return bare(recorded(literal.Text(only)))
	}
	return arguments
}

func onlyElement(list string) (string, bool) {
	elements := literal.Elements(list)
	if !elements.Next() {
		return "", false
	}
	only := elements.Value
	return only, !elements.Next()
}

// contentBlocks unwraps a result that is a list of {"text": …} or {"json": …} blocks.
func contentBlocks(result Payload) Payload {
	var texts []string
	for blocks := literal.Elements(result.Text); blocks.Next(); {
		if data, ok := literal.OnlyMember(blocks.Value, "json"); ok {
			return recorded(literal.Text(data))
		}
		if text := literal.Field(blocks.Value, "text"); literal.IsString(text) {
			texts = append(texts, literal.Text(text))
		}
	}
	if len(texts) == 0 {
		return result
	}
	return recorded(strings.Join(texts, "\n"))
}
