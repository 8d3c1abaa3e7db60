package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/payload"
)

// bare marks arguments that are not an object as the value of the only one.
func bare(arguments Payload) Payload {
	if arguments.Recorded && !payload.IsObject(arguments.Text) && strings.TrimSpace(arguments.Text) != "" {
		arguments.Text, arguments.Bare = payload.Text(arguments.Text), true
	}
	return arguments
}

// inside returns the value in an envelope that has this one member, or else p.
func inside(p Payload, member string) Payload {
	if value, ok := payload.Only(p.Text, member); ok {
		return recorded(payload.Text(value))
	}
	return p
}

// decorated unwraps the {"args": […], "kwargs": {…}} that function decorators record.
func decorated(arguments Payload) Payload {
	if members := payload.Members(arguments.Text); !members.Next() || members.Key != "args" {
		return arguments
	}
	args, kwargs := payload.Field(arguments.Text, "args"), payload.Field(arguments.Text, "kwargs")
	if !payload.IsArray(args) || !payload.IsObject(kwargs) {
		return arguments
	}
	if payload.First(args) == "" {
		return recorded(kwargs)
	}
	if only, ok := onlyElement(args); ok && payload.IsEmpty(kwargs) {
		return bare(recorded(payload.Text(only)))
	}
	return arguments
}

func onlyElement(list string) (string, bool) {
	elements := payload.Elements(list)
	if !elements.Next() {
		return "", false
	}
	only := elements.Value
	return only, !elements.Next()
}

// contentBlocks unwraps a result that is a list of {"text": …} or {"json": …} blocks.
func contentBlocks(result Payload) Payload {
	var texts []string
	for blocks := payload.Elements(result.Text); blocks.Next(); {
		if data, ok := payload.Only(blocks.Value, "json"); ok {
			return recorded(payload.Text(data))
		}
		if text := payload.Field(blocks.Value, "text"); payload.IsString(text) {
			texts = append(texts, payload.Text(text))
		}
	}
	if len(texts) == 0 {
		return result
	}
	return recorded(strings.Join(texts, "\n"))
}
