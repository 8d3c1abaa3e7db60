package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Google's Agent Development Kit.
var (
	adkArguments = newKey("gcp.vertex.agent.tool_call_args")
	adkResult    = newKey("gcp.vertex.agent.tool_response")
	adkReply     = newKey("gcp.vertex.agent.llm_response")
	adkRequest   = newKey("gcp.vertex.agent.llm_request")
	adkToolType  = newKey("gen_ai.tool.type")
	adkSession   = newKey("gcp.vertex.agent.session_id")
)

const adkScope = "gcp.vertex.agent"

func init() {
	register(dialect{
		name:       "google-adk",
		precedence: precedenceFramework,
		markers:    []key{adkArguments, adkResult, adkReply},
		scopes:     []string{adkScope},
		read:       readADK,
	})
}

func readADK(s *span) {
	switch s.claim(adkKind(s)) {
	case record.KindTool:
		readADKTool(s)
	case record.KindLLM:
		readADKModelCall(s)
	case record.KindAgent:
		fill(&s.Agent, s.text(agentName))
		fill(&s.Agent, bracketed(s.name))
	default:
	}
	fill(&s.Conversation, s.text(conversationID, adkSession))
}

func adkKind(s *span) record.Kind {
	switch {
	case strings.HasSuffix(s.name, "(merged)") || s.text(toolName) == "(merged tools)":
		return record.KindStep // repeats parallel calls
	case s.name == "call_llm":
		return record.KindLLM
	case strings.HasPrefix(s.name, "execute_tool ") || strings.HasPrefix(s.name, "tool_call ["):
		return record.KindTool
	case strings.HasPrefix(s.name, "agent_run ["):
		return record.KindAgent
	case s.has(operationName):
		return genAIKind(s)
	}
	return record.KindStep
}

// bracketed returns the x of a span name such as "agent_run [x]".
func bracketed(name string) string {
	_, rest, _ := strings.Cut(name, " [")
	return strings.TrimSuffix(rest, "]")
}

func readADKTool(s *span) {
	fill(&s.Call.Tool, s.text(toolName))
	fill(&s.Call.Tool, bracketed(s.name))
	fill(&s.Call.Tool, strings.TrimPrefix(s.name, "execute_tool "))
	// ADK writes a span's attributes once the call has returned. If it throws,
	// JavaScript writes none, and Python has no id to write.
	switch noID := s.text(toolCallID) == "<not specified>"; {
	case noID && s.text(adkToolType) == "LongRunningFunctionTool" && s.Ending.Outcome == vocab.OutcomeOK:
		s.end(meansWaiting) // it returned nothing, and its result comes in a later invocation
		s.Ending.ForEvent = true
	case noID && s.Ending.Outcome == vocab.OutcomeOK: // a cancellation sets no status
		s.fail(vocab.CauseNone, "")
		s.Role = record.RoleUnreturned
	case s.scope == adkScope && !s.has(toolName, adkArguments, adkResult):
		s.fail(vocab.CauseNone, "")
	}
	if s.Call.Tool == "set_model_response" {
		s.Role = record.RoleOutput
	}
	// Its tools are told to return their failures, and most of those get no status.
	if s.ResultSwitch = "ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true"; !s.has(adkArguments, adkResult) { // its schema 2
		s.ResultSwitch = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY"
	}
	arguments, result := s.payload(adkArguments, toolArguments), s.payload(adkResult, toolResult)
	if arguments.Text == "{}" && (result.Text == "{}" || !result.Recorded) { // content capture is off
		s.hideArguments()
		return
	}
	s.setArguments(arguments)
	s.setResult(inside(result, "result"))
}

func readADKModelCall(s *span) {
	s.notATool = func(name string) bool { return strings.HasPrefix(name, "adk_request_") }
	if s.scope == adkScope && !s.has(requestModel, adkReply) {
		s.fail(vocab.CauseNone, "")
	}
	reply := s.text(adkReply)
	s.readFinish(finishReasons)
	s.readReply(reply)
	s.readHistory(s.text(adkRequest), true)
	if !strings.Contains(reply, "rror") {
		return
	}
	for m := literal.Members(reply); m.Next(); {
		// A reply that was cut off or filtered has its finish reason as the code.
		if (m.Key == "errorCode" || m.Key == "error_code") && !literal.IsEmpty(m.Value) {
			if class, _ := finishClass(m.Value); class == FinishUnknown {
				s.fail(vocab.CauseNone, literal.Text(m.Value))
			}
			s.finish(m.Value)
		}
	}
}
