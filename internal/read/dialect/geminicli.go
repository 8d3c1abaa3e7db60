package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Gemini CLI, which uses the GenAI attributes with operations and content of its own. It marks no
// tool's span, and no span covers a turn: with -p each step is a trace, and in a terminal the root ends early.
var (
	geminiCallID = newKey("gen_ai.tool.call_id")
	geminiPrompt = newKey("gen_ai.prompt.name")
)

const (
	geminiScope  = "gemini-cli"
	geminiShell  = "run_shell_command"
	geminiSwitch = "telemetry.logPrompts in Gemini CLI's settings, with run_failure in the logs pipeline"
)

func init() {
	register(dialect{
		name:       "gemini-cli",
		precedence: precedenceFramework,
		markers:    []key{operationName},
		read:       readGeminiCLI,
	})
}

func readGeminiCLI(s *span) {
	part := record.PartStep
	switch s.text(operationName) {
	case "user_prompt":
		s.claim(record.KindAgent)
		part = record.PartOpening
	case "agent_call":
		s.claim(record.KindAgent)
	case "system_prompt":
		s.claim(record.KindStep)
	case "llm_call":
		readGeminiModelCall(s)
	case "tool_call":
		s.claim(record.KindTool)
		readGeminiTool(s)
	case "schedule_tool_calls":
		s.claim(record.KindStep)
		readGeminiSchedule(s)
	default:
		return
	}
	s.Turn.Part, s.InSession = part, true
}

func readGeminiModelCall(s *span) {
	s.claim(record.KindLLM)
	reply := s.text(outputMessages)
	// An agent's replies are streamed, and so a list. The router's and other helpers' are not.
	s.Turn.ID, s.Turn.Aside = s.text(geminiPrompt), literal.IsObject(reply)
	readGeminiReply(s, reply)
	readGeminiHistory(s, s.text(inputMessages))
	s.forget(inputMessages, outputMessages)
}

// readGeminiReply reads the chunks of a reply, each a content or a whole response.
func readGeminiReply(s *span, chunks string) {
	s.readReply(chunks)
	s.Reply = Payload{}
	for i := range s.Requests {
		s.Requests[i].ID = geminiID(s.Requests[i].Tool, s.Requests[i].ID)
	}
	// One that was cut may have gone on to ask for a tool.
	if !literal.IsArray(chunks) || !strings.HasSuffix(chunks, "]") || isGeminiCut(chunks) {
		return
	}
	var text strings.Builder
	for chunk := literal.Elements(chunks); chunk.Next(); {
		content := chunk.Value
		if candidate := literal.First(literal.Field(content, "candidates")); candidate != "" {
			content = literal.Field(candidate, "content")
		}
		for parts := literal.Elements(literal.Field(content, "parts")); parts.Next(); {
			if literal.Field(parts.Value, "thought") != "true" {
				text.WriteString(stringIn(literal.Field(parts.Value, "text")))
			}
		}
	}
	s.say(text.String())
}

func isGeminiCut(text string) bool {
	const mark, longest = "...[TRUNCATED: original length ", 64
	return strings.Contains(text[max(0, len(text)-longest):], mark)
}

func readGeminiHistory(s *span, messages string) {
	if isGeminiCut(messages) {
		return
	}
	s.readHistory(messages, true)
	for i := range s.Answers {
		answer := &s.Answers[i]
		answer.ID = geminiID(answer.Tool, answer.ID)
		answer.Result = untagged(inside(answer.Result, "output"))
	}
}

// geminiID drops the tool's name, which a call's id starts with everywhere but in a prompt.
func geminiID(tool, id string) string {
	if rest, ok := strings.CutPrefix(id, tool); ok && strings.HasPrefix(rest, "__") {
		return rest[len("__"):]
	}
	return id
}

func untagged(result Payload) Payload {
	if text, ok := strings.CutPrefix(result.Text, "<untrusted_context>\n"); ok {
		result.Text = strings.TrimSuffix(text, "\n</untrusted_context>")
	}
	return result
}

// readGeminiSchedule reads the calls that were invalid or refused, which have no span.
func readGeminiSchedule(s *span) {
	for calls := literal.Elements(s.text(outputMessages)); calls.Next(); {
		if means, message := geminiOutcome(calls.Value); means.outcome == vocab.OutcomeError || means == meansDenied {
			request := literal.Field(calls.Value, "request")
			tool := memberText(request, "name")
			s.answer(Answer{
				Call:    Call{Tool: tool, ID: geminiID(tool, memberText(request, "callId"))},
				Outcome: means.outcome, Cause: means.cause, Message: message,
			})
		}
	}
}

func readGeminiTool(s *span) {
	request, call := s.text(inputMessages), s.text(outputMessages)
	fill(&s.Call.Tool, s.text(toolName))
	fill(&s.Call.Tool, memberText(request, "name"))
	s.Call.ID = geminiID(s.Call.Tool, s.text(geminiCallID))
	s.setArguments(requestArguments(inJSON(request).field("args")))
	if output := literal.Field(geminiResponse(call), "output"); output != "" {
		s.setResult(untagged(recorded(literal.Text(output))))
	}
	s.readExitCodeIn(literal.Field(call, "response", "data", "exitCode"))
	// The status comes first and so survives a cut, but it is a success for a command that failed.
	if s.Call.Tool == geminiShell || literal.Field(call, "status") == "" {
		s.ResultSwitch, s.AwaitsLog = geminiSwitch, !s.Result.Recorded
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
	status := memberText(call, "status")
	if status != "error" && status != "cancelled" {
		return meaning{}, ""
	}
	message = memberText(geminiResponse(call), "error")
	fill(&message, stringIn(literal.Field(call, "response", "error", "message")))
	if status == "error" {
		return geminiError(stringIn(literal.Field(call, "response", "errorType"))), message
	}
	if strings.Contains(message, "User denied") || strings.Contains(message, "User did not allow") {
		return meansDenied, message
	}
	return meansCancelled, message
}

// geminiError is what the type of a tool's error means, in Qwen Code too.
func geminiError(errorType string) meaning {
	switch strings.ToLower(errorType) {
	case "invalid_tool_params", "tool_not_registered":
		return meansBadArguments
	case "policy_violation", "execution_denied":
		return meansDenied
	}
	return meansFailedResult
}
