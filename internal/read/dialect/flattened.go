package dialect

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

// readFlattenedReply reads a reply that is spread over attributes, such as
// PREFIX0.tool_calls.1.name. They may come in any order.
func (s *span) readFlattenedReply(prefix string) {
	if len(s.Requests) > 0 {
		return
	}
	var storage [16]string
	places := storage[:0]
	for name, value := range s.raw.Attributes().All() {
		path, ok := strings.CutPrefix(name, prefix)
		if !ok {
			continue
		}
		dot := strings.LastIndexByte(path, '.') + 1
		place, field := strings.TrimSuffix(path[:dot], "function."), path[dot:]
		if field == "finish_reason" {
			s.finish(value.Str())
		}
		if (field == "content" || field == "text") && !strings.Contains(place, ".tool_calls.") {
			s.say(value.Str())
		}
		if field != "name" && field != "id" && field != "arguments" ||
			!strings.Contains(place, ".tool_calls.") && !strings.HasSuffix(place, ".function_call.") {
			continue
		}
		i := slices.Index(places, place)
		if i < 0 {
			s.request(Call{})
			if i = len(places); i == record.MaxRequests {
				continue
			}
			places = append(places, place)
		}
		switch call := &s.Requests[i]; field {
		case "name":
			call.Tool = value.Str()
		case "id":
			call.ID = value.Str()
		default:
			call.Arguments = recorded(textOf(value))
		}
	}
}
