package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Genkit.
var (
	genkitType      = newKey("genkit:type")
	genkitSubtype   = newKey("genkit:metadata:subtype")
	genkitName      = newKey("genkit:name")
	genkitPath      = newKey("genkit:path")
	genkitInput     = newKey("genkit:input")
	genkitOutput    = newKey("genkit:output")
	genkitState     = newKey("genkit:state")
	genkitInterrupt = newKey("genkit:metadata:interrupt")
	genkitResumed   = newKey("genkit:metadata:resumed")
	genkitSession   = newKey("genkit:sessionId")
)

func init() {
	register(dialect{
		name:       "genkit",
		precedence: precedenceFramework,
		markers:    []key{genkitType, genkitName},
		read:       readGenkit,
	})
}

func readGenkit(s *span) {
	kind, output := s.claim(genkitKind(s)), s.text(genkitOutput)
	if s.text(genkitState) == "error" {
		s.fail(vocab.CauseNone, "")
	}
	switch kind {
	case record.KindTool:
		fill(&s.Call.Tool, s.text(genkitName))
		s.setArguments(bare(s.payload(genkitInput)))
		s.setResult(s.payload(genkitOutput))
		s.Resumes = s.has(genkitResumed)
		if s.has(genkitInterrupt) {
			s.end(meansWaiting)
		}
	case record.KindLLM:
		// These members come before the provider's raw reply and a copy of the prompt.
		fill(&s.Model, s.text(genkitName))
		s.finish(literal.Field(output, "finishReason"))
		s.readReply(literal.Field(output, "message"))
		usage := literal.Field(output, "usage")
		s.setTokens(tokens{
			input: countIn(literal.Field(usage, "inputTokens")), output: countIn(literal.Field(usage, "outputTokens")),
			cacheRead: countIn(literal.Field(usage, "cachedContentTokens")),
		})
	case record.KindAgent:
		if name := s.text(genkitName); name != "generate" {
			fill(&s.Agent, name)
		} else {
			s.finish(literal.Field(output, "finishReason"))
		}
	default:
	}
	fill(&s.Conversation, s.text(genkitSession))
}

func genkitKind(s *span) record.Kind {
	switch s.text(genkitSubtype, genkitType) {
	case "model":
		return record.KindLLM
	case "tool", "tool.v2":
		return record.KindTool
	case "flow":
		return record.KindAgent
	}
	// Each turn is a generate span inside the turn before.
	if s.text(genkitName) == "generate" && !strings.HasSuffix(s.text(genkitPath), "/{generate,t:util}/{generate,t:util}") {
		return record.KindAgent
	}
	return record.KindStep
}
