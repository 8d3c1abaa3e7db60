package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Mastra, which adds to the GenAI conventions.
var (
	mastraType           = newKey("mastra.span.type")
	mastraResumed        = newKey("mastra.metadata.resumed")
	mastraFirstToken     = newKey("mastra.completion_start_time")
	mastraThread         = newKey("mastra.metadata.threadId")
	mastraRunInput       = newKey("mastra.agent_run.input")
	mastraRunOutput      = newKey("mastra.agent_run.output")
	mastraWorkflowStatus = newKey("mastra.workflow_run.status")
	mastraProcessorInput = newKey("mastra.processor_run.input")
	mastraChunk          = newKey("mastra.model_chunk.output")
)

func init() {
	register(dialect{
		name:       "mastra",
		precedence: precedenceFramework,
		markers:    []key{mastraType},
		read:       readMastra,
	})
}

func readMastra(s *span) {
	switch s.claim(mastraKind(s)) {
	case record.KindAgent:
		readMastraRun(s)
	case record.KindStep:
		// The model's span has neither its requests nor the real prompt. Steps beside it do.
		s.readHistory(s.text(mastraProcessorInput), true)
		readMastraChunk(s, s.text(mastraChunk))
	default:
	}
	fill(&s.Conversation, s.text(conversationID, mastraThread))
}

func mastraKind(s *span) record.Kind {
	switch s.text(mastraType) {
	case "agent_run", "workflow_run":
		return record.KindAgent
	case "tool_call", "mcp_tool_call":
		return record.KindTool
	}
	// A resumed run closes its paused step again, with a copy of its chat span.
	replayed := s.flag(mastraResumed) && !s.has(mastraFirstToken, inputMessages) &&
		s.Ending.Outcome == vocab.OutcomeOK && strings.Contains(s.text(finishReasons), "tool-calls")
	if genAIKind(s) == record.KindLLM && !replayed {
		return record.KindLLM
	}
	return record.KindStep
}

func readMastraRun(s *span) {
	if s.Resumes = s.flag(mastraResumed); s.Resumes {
		if input := s.text(mastraRunInput); literal.Field(input, "approved") == "false" {
			s.answer(mastraAnswer(input, meansDenied, true))
		}
	}
	status, output := s.text(mastraWorkflowStatus), s.text(mastraRunOutput)
	// An agent's own structured output may have a status too, but not with these two members first.
	if members := literal.Members(output); members.Next() && members.Key == "status" {
		if value := members.Value; members.Next() && (members.Key == "reason" || strings.HasPrefix(members.Key, "tool")) {
			status = stringIn(value)
		}
	}
	switch status {
	case "suspended":
		s.end(meansWaiting)
		if answer := mastraAnswer(output, meansWaiting, false); answer.Tool != "" {
			s.answer(answer)
		}
	case "aborted", "canceled":
		s.end(meansCancelled)
	case "failed":
		s.fail(vocab.CauseNone, "")
	}
}

// readMastraChunk finds a request whose arguments Mastra could not parse, and so left as text.
func readMastraChunk(s *span, chunk string) {
	if !strings.HasPrefix(chunk, `{"tool`) {
		return
	}
	input := strings.TrimSpace(stringIn(literal.Field(chunk, "toolInput")))
	if input != "" && !literal.Valid(input) && !literal.Redacted(input) && !literal.Cut(input) {
		s.answer(mastraAnswer(chunk, meansBadArguments, false))
	}
}

func mastraAnswer(call string, means meaning, inInput bool) Answer {
	return Answer{
		Call:    Call{Tool: stringIn(literal.Field(call, "toolName")), ID: stringIn(literal.Field(call, "toolCallId"))},
		Outcome: means.outcome, Cause: means.cause, InInput: inInput,
	}
}
