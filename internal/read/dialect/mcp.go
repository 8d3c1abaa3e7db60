package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// The OpenTelemetry conventions for the Model Context Protocol.
var (
	mcpMethod = newKey("mcp.method.name")
	// A server does not count the caller's mistakes as errors, and records only their code.
	mcpErrorCode = []key{newKey("rpc.response.status_code"), newKey("rpc.status_code"), newKey("rpc.jsonrpc.error_code")}
)

func init() {
	register(dialect{
		name:       "mcp",
		precedence: precedenceInstrumentation,
		markers:    []key{mcpMethod},
		read:       readMCP,
	})
}

func readMCP(s *span) {
	switch s.text(mcpMethod) {
	case "tools/call":
		if s.claim(record.KindTool) != record.KindTool {
			return
		}
		fill(&s.Call.Tool, s.text(toolName))
		if name, ok := strings.CutPrefix(s.name, "tools/call "); ok {
			fill(&s.Call.Tool, name)
		}
	case "tasks/result":
		if s.claim(record.KindToolPart) != record.KindToolPart {
			return
		}
		s.Role = record.RoleTaskResult
		s.setResult(s.payload(toolResult))
	default:
		s.claim(record.KindStep)
		return
	}
	const invalidParams = "-32602"
	switch code := s.text(mcpErrorCode...); {
	case code == invalidParams || s.text(errorType) == invalidParams:
		s.fail(vocab.CauseInvalidArguments, "")
	case strings.HasPrefix(code, "-"):
		s.fail(vocab.CauseNone, "")
		fill(&s.Ending.Type, code)
	}
}
