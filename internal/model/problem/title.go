package problem

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// headings say what happened, for a problem with a tool and one without.
var headings = map[vocab.Reason]struct{ afterTool, alone string }{
	vocab.ReasonUnresolvedAction: {"failed", "A tool call failed"},
	vocab.ReasonEndedOnFailure:   {"failed as the last call", "The last tool call failed"},
	vocab.ReasonLoop:             {"kept failing", "A tool call kept failing"},
	vocab.ReasonDuplicateWrite:   {"repeated a write", "A write was repeated"},
	vocab.ReasonRunError:         {"failed and ended the run", "The run ended in an error"},
	vocab.ReasonLLMError:         {alone: "The last LLM call failed"},
	vocab.ReasonTruncated:        {alone: "The last LLM reply was cut off"},
	vocab.ReasonFiltered:         {alone: "The last LLM reply was filtered"},
	vocab.ReasonNoAnswer:         {alone: "The run ended with no answer"},
}

var categoryWords = map[vocab.Category]string{
	vocab.CategoryAuth:        "not authenticated",
	vocab.CategoryPermission:  "permission denied",
	vocab.CategoryNotFound:    "not found",
	vocab.CategoryConflict:    "conflict",
	vocab.CategoryInvalid:     "invalid input",
	vocab.CategoryRateLimit:   "rate limited",
	vocab.CategoryTimeout:     "timed out",
	vocab.CategoryUnavailable: "service unavailable",
	vocab.CategoryCheckFailed: "a check did not pass",
}

// onlyExitCode is a message that had nothing to say but a number.
var onlyExitCode = regexp.MustCompile(`(?i)^\W*(?:(?:process|command) )?(?:exit|return)(?:ed with(?: exit)?)?[ _]?(?:code|status)\W*$`)

func explanation(p *Problem) string {
	if onlyExitCode.MatchString(p.Message) {
		return cmp.Or(categoryWords[p.Category], "non-zero exit code")
	}
	// A message often opens with a code or a path, of which only the mask is left.
	return cmp.Or(strings.TrimLeft(p.Message, masked+":,- "), categoryWords[p.Category])
}

func title(p *Problem) string {
	heading := headings[p.Reason]
	text := cmp.Or(heading.alone, "The run went wrong ("+string(p.Reason)+")")
	if p.Tool != "" {
		text = p.Tool + " " + cmp.Or(heading.afterTool, "failed")
	}
	if why := explanation(p); why != "" {
		text += ": " + why
	}
	var asides []string
	if p.HTTPStatus != 0 {
		asides = append(asides, fmt.Sprint("HTTP ", p.HTTPStatus))
	}
	if !strings.Contains(p.Message, p.ErrorType) {
		asides = append(asides, p.ErrorType)
	}
	if len(asides) > 0 {
		text += " (" + strings.Join(asides, ", ") + ")"
	}
	return text
}
