package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Gemini CLI, which uses the GenAI attributes with operations and content of its own.
func init() {
	register(dialect{
		name:       "gemini-cli",
		precedence: precedenceFramework,
		markers:    []key{operationName},
		read:       readGeminiCLI,
	})
}

func readGeminiCLI(s *span) {
	switch s.text(operationName) {
	case "user_prompt", "system_prompt", "agent_call":
		s.claim(record.KindAgent)
	case "llm_call":
		s.claim(record.KindLLM)
	case "tool_call":
		s.claim(record.KindTool)
		readGeminiTool(s)
	case "schedule_tool_calls":
		s.claim(record.KindStep)
		// A call that was invalid or refused has no span, and is listed only here.
		for calls := literal.Elements(s.text(outputMessages)); calls.Next(); {
			if means, message := geminiOutcome(calls.Value); means.outcome == vocab.OutcomeError || means == meansDenied {
				request := literal.Field(calls.Value, "request")
				s.answer(Answer{
					Call:    Call{Tool: stringIn(literal.Field(request, "name")), ID: stringIn(literal.Field(request, "callId"))},
					Outcome: means.outcome, Cause: means.cause, Message: message,
				})
			}
		}
	}
}

func readGeminiTool(s *span) {
	request, call := s.text(inputMessages), s.text(outputMessages)
	fill(&s.Call.Tool, s.text(toolName))
	fill(&s.Call.Tool, stringIn(literal.Field(request, "name")))
	s.setArguments(requestArguments(literal.Field(request, "args")))
	if output := literal.Field(geminiResponse(call), "output"); output != "" {
		s.setResult(recorded(literal.Text(output)))
	}
	switch means, message := geminiOutcome(call); means.outcome {
	case vocab.OutcomeNone:
	case vocab.OutcomeError:
		s.fail(means.cause, message)
	default:
		s.end(means)
	}
}

// geminiResponse returns what the model was told about a completed call.
func geminiResponse(call string) string {
	return literal.Field(literal.First(literal.Field(call, "response", "responseParts")), "functionResponse", "response")
}

func geminiOutcome(call string) (means meaning, message string) {
	status := stringIn(literal.Field(call, "status"))
	if status != "error" && status != "cancelled" {
		return meaning{}, ""
	}
	message = stringIn(literal.Field(geminiResponse(call), "error"))
	fill(&message, stringIn(literal.Field(call, "response", "error", "message")))
	if status == "cancelled" {
		if strings.Contains(message, "User denied") || strings.Contains(message, "User did not allow") {
			return meansDenied, message
		}
		return meansCancelled, message
	}
	switch strings.ToLower(stringIn(literal.Field(call, "response", "errorType"))) {
	case "invalid_tool_params", "tool_not_registered":
		return meansBadArguments, message
	case "policy_violation":
		return meaning{vocab.OutcomeError, vocab.CauseRejected}, message
	}
	return meansFailedResult, message
}
