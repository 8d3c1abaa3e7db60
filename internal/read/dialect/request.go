package dialect

import (
	"slices"
	"strings"
)

// messagesBefore returns the messages of a request to a model, if what ends the request is the definition of a tool.
func messagesBefore(last, request piece) (messages piece, ok bool) {
	for key, value := range last.members {
		if key == "role" || key == "content" || key == "parts" {
			break
		}
		if key == "input_schema" || key == "parameters" || key == "type" && value.str() == "function" {
			if messages = request.field("messages"); !messages.exists() {
				messages = request.field("input")
			}
			return messages, messages.isList()
		}
	}
	return piece{}, false
}

// sumUpPrompts open the message with which a framework asks for an answer at its step limit. It then reports success.
var sumUpPrompts = []string{
	"Now it's time you MUST give your absolute best final answer", // CrewAI
	"You have reached the maximum number of iterations",           // LlamaIndex
}

func asksToSumUp(message piece) bool {
	const maxOpening = 128
	opening := message.raw[:min(len(message.raw), maxOpening)]
	return slices.ContainsFunc(sumUpPrompts, func(prompt string) bool {
		at := strings.Index(opening, prompt)
		return at > 0 && opening[at-1] == '"'
	})
}
