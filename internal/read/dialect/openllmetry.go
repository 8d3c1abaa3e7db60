package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Traceloop's OpenLLMetry.
var (
	traceloopKind         = newKey("traceloop.span.kind")
	traceloopEntity       = newKey("traceloop.entity.name")
	traceloopInput        = newKey("traceloop.entity.input")
	traceloopOutput       = newKey("traceloop.entity.output")
	traceloopWorkflow     = newKey("traceloop.workflow.name")
	traceloopGraph        = newKey("traceloop.association.properties.ls_integration")
	traceloopRequestType  = newKey("llm.request.type")
	traceloopFinish       = []key{newKey("llm.response.finish_reason"), newKey("llm.response.stop_reason")}
	traceloopConversation = []key{
		conversationID, newKey("traceloop.association.properties.thread_id"), newKey("traceloop.association.properties.session_id"),
	}
)

func init() {
	register(dialect{
		name:       "openllmetry",
		precedence: precedenceInstrumentation,
		markers:    []key{traceloopKind, traceloopRequestType, traceloopWorkflow},
		read:       readOpenLLMetry,
	})
}

func readOpenLLMetry(s *span) {
	switch s.claim(openLLMetryKind(s)) {
	case record.KindPlain:
		return
	case record.KindTool:
		readOpenLLMetryTool(s)
	case record.KindLLM:
		s.readFinish(traceloopFinish...)
		s.readFlattenedReply("gen_ai.completion.")
	default:
		if s.Kind == record.KindAgent {
			fill(&s.Agent, s.text(agentName, traceloopEntity))
		}
		output := s.text(traceloopOutput)
		s.readChain(s.text(traceloopInput), output)
		s.readDirectAnswer(s.text(traceloopGraph), output)
		// In JavaScript, a reply's tool calls are only in the output of the node around it.
		if s.Kind == record.KindStep && s.text(operationName) == "workflow" {
			tail := literal.LastObjects(output)
			tail.Next()
			s.readReply(tail.Value)
		}
	}
	fill(&s.Conversation, s.text(traceloopConversation...))
}

func openLLMetryKind(s *span) record.Kind {
	switch s.text(traceloopRequestType) {
	case "":
	case "chat", "completion":
		return record.KindLLM
	default:
		return record.KindStep
	}
	standard := genAIKind(s)
	switch kind := s.text(traceloopKind); {
	case kind == "tool":
		return record.KindTool
	case standard == record.KindLLM || standard == record.KindTool:
		return standard
	case s.text(operationName) == "workflow": // in JavaScript, every runnable
		return chainKind(strings.TrimPrefix(s.name, "workflow "))
	case kind == "workflow" || kind == "agent":
		return record.KindAgent
	case kind != "" && standard == record.KindPlain:
		return record.KindStep
	}
	return standard
}

func readOpenLLMetryTool(s *span) {
	s.setArguments(openLLMetryArguments(s.payload(traceloopInput, toolArguments)))
	result := s.payload(traceloopOutput, toolResult)
	if members := literal.Members(result.Text); members.Next() && members.Key == "output" {
		if output := members.Value; members.Next() && members.Key == "kwargs" {
			result = recorded(literal.Text(output))
		}
	}
	fill(&s.Call.Tool, s.text(toolName))
	s.setChainResult(result)
	// In JavaScript the entity is the tool's class, which would make all tools one.
	if entity := s.text(traceloopEntity); entity != "DynamicStructuredTool" && entity != "DynamicTool" {
		fill(&s.Call.Tool, entity)
	}
}

func openLLMetryArguments(input Payload) Payload {
	members := literal.Members(input.Text)
	members.Next()
	switch members.Key {
	case "input_str": // LangChain in Python
		if inputs := literal.Field(input.Text, "inputs"); literal.IsObject(inputs) {
			return recorded(inputs)
		}
		return bare(recorded(literal.Text(members.Value)))
	case "tool_name": // FastMCP
		if arguments := literal.Field(input.Text, "arguments"); literal.IsObject(arguments) {
			return recorded(arguments)
		}
	case "args": // LangChain in JavaScript
		if only, ok := onlyElement(members.Value); ok && !members.Next() {
			return bare(recorded(literal.Text(only)))
		}
	}
	return decorated(input)
}
