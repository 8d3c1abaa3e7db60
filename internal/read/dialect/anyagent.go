package dialect

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Mozilla's any-agent, which departs from the GenAI conventions in a few names.
var (
	anyAgentArguments = newKey("gen_ai.tool.args")
	anyAgentOutput    = newKey("gen_ai.output")
	anyAgentCosts     = [...]key{newKey("gen_ai.usage.input_cost"), newKey("gen_ai.usage.output_cost")}
)

func init() {
	register(dialect{
		name:       "any-agent",
		precedence: precedenceFramework,
		markers:    []key{anyAgentArguments},
		// ADK's call_llm has no space and no model in its name.
		namePrefixes: []string{"call_llm "},
		read:         readAnyAgent,
	})
}

func readAnyAgent(s *span) {
	switch s.text(operationName) {
	case "execute_tool":
		s.claim(record.KindTool)
		s.setArguments(s.payload(anyAgentArguments))
		s.setResult(s.payload(anyAgentOutput))
	case "call_llm":
		s.claim(record.KindLLM)
		if output := s.text(anyAgentOutput); literal.IsArray(output) { // else the final answer
			s.readReply(output)
		}
		input, hasInput := s.number(anyAgentCosts[0])
		output, hasOutput := s.number(anyAgentCosts[1])
		if hasInput && hasOutput {
			s.setCost(checked(input + output))
		}
	}
}
