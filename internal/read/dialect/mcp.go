package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// The OpenTelemetry conventions for the Model Context Protocol.
var mcpMethod = newKey("mcp.method.name")

func init() {
	register(dialect{
		name:       "mcp",
		precedence: precedenceInstrumentation,
		markers:    []key{mcpMethod},
		read:       readMCP,
	})
}

func readMCP(s *span) {
	if s.text(mcpMethod) != "tools/call" {
		s.claim(record.KindStep)
		return
	}
	if s.claim(record.KindTool) != record.KindTool {
		return
	}
	fill(&s.Call.Tool, s.text(toolName))
	if name, ok := strings.CutPrefix(s.name, "tools/call "); ok {
		fill(&s.Call.Tool, name)
	}
	const invalidParams = "-32602"
	if s.text(errorType) == invalidParams {
		s.fail(vocab.CauseInvalidArguments, "")
	}
}
