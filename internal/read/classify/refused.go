package classify

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// noSuchArgument is how validators say that a tool does not take an argument.
var noSuchArgument = [...]string{
	"unexpected keyword argument", // Python, Pydantic
	"extra inputs are not",        // Pydantic
	"additional propert",          // jsonschema, Ajv
	"unrecognized key",            // Zod
	"unknown field",               // Go's encoding/json, Serde
	"unknown parameter",           // botocore, Stripe
	"unexpected parameter",        // Claude Code
	"unknown argument",            // GraphQL servers
}

// maxComplaint is how much of an error's message is searched.
const maxComplaint = 1 << 10

// markRefused notes the arguments that an error's message says the tool does not take. Where no
// argument identifies a thing, so that another value cannot mean another thing, it also notes those whose value was invalid.
func markRefused(action *record.Action, category vocab.Category, message string) {
	arguments := action.Arguments
	blamesValue := category == vocab.CategoryInvalid && action.Target.Source == vocab.TargetSourceArguments
	message = message[:min(len(message), maxComplaint)]
	lower := strings.ToLower(message)
	if !blamesValue && !slices.ContainsFunc(noSuchArgument[:], func(phrase string) bool { return strings.Contains(lower, phrase) }) {
		return
	}
	for word := range strings.FieldsFuncSeq(message, func(c rune) bool { return strings.ContainsRune(" \t\r\n'\"`\\,.:;()[]{}", c) }) {
		for i := range arguments {
			arguments[i].Refused = arguments[i].Refused || arguments[i].Name == word
		}
	}
}
