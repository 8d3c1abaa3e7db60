package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Gemini CLI's log records. By default they have all the content, and its spans none.
var (
	geminiRole    = newKey("role")
	geminiRequest = newKey("request_text")
	geminiReply   = newKey("response_text")
	geminiFinish  = newKey("finish_reasons")
	geminiInput   = newKey("input_token_count")
	geminiOutput  = newKey("output_token_count")
	geminiCached  = newKey("cached_content_token_count")

	geminiTool      = newKey("function_name")
	geminiArguments = newKey("function_args")
	geminiSuccess   = newKey("success")
	geminiDecision  = newKey("decision")
	geminiErrorType = newKey("error_type")
	geminiMessage   = newKey("error")
	geminiMetadata  = newKey("metadata")
)

func init() {
	registerEvents("gemini-cli", map[string]func(*span, pcommon.Value){
		"gemini_cli.user_prompt":  readGeminiPromptLog,
		"gemini_cli.api_request":  readGeminiRequestLog,
		"gemini_cli.api_response": readGeminiReplyLog,
		"gemini_cli.tool_call":    readGeminiToolLog,
	})
}

func readGeminiPromptLog(s *span, _ pcommon.Value) {
	s.note(record.KindLLM)
	s.Turn.Part = record.PartOpening
}

func readGeminiRequestLog(s *span, _ pcommon.Value) {
	s.Turn.ID, s.Turn.Aside = s.text(promptID), strings.HasPrefix(s.text(geminiRole), "utility")
	if readGeminiHistory(s, s.text(geminiRequest)); s.Turn.Aside || len(s.Answers) > 0 {
		s.note(record.KindLLM)
	}
}

func readGeminiReplyLog(s *span, _ pcommon.Value) {
	s.note(record.KindLLM)
	s.Turn.ID = s.text(promptID)
	s.setTokens(tokens{input: s.count(geminiInput), output: s.count(geminiOutput), cacheRead: s.count(geminiCached)})
	s.readFinish(geminiFinish)
	readGeminiReply(s, s.text(geminiReply))
}

func readGeminiToolLog(s *span, _ pcommon.Value) {
	if !readForkedToolLog(s) {
		return
	}
	s.Turn.ID, s.Turn.Part, s.InSession = s.text(promptID), record.PartStep, true
	s.readExitCodeIn(literal.Field(s.text(geminiMetadata), "exitCode"))
	// The exit code is withheld along with the arguments.
	if s.Call.Tool == geminiShell && !s.Call.Arguments.Recorded {
		s.ResultSwitch = geminiSwitch
	}
	// A call that was stopped did not succeed, and has no error.
	if s.isFalse(geminiSuccess) && !s.has(geminiMessage, geminiErrorType) && s.text(geminiDecision) != "reject" {
		s.end(meansCancelled)
	}
}

// readForkedToolLog reads what the tool logs of Gemini CLI and its fork Qwen Code have in common, and reports whether this is one.
func readForkedToolLog(s *span) bool {
	if s.Call.Tool = s.text(geminiTool); s.Call.Tool == "" || !s.has(geminiSuccess) {
		return false
	}
	s.note(record.KindTool)
	s.setArguments(s.nonEmpty(geminiArguments))
	switch means := geminiError(s.text(geminiErrorType)); {
	case !s.isFalse(geminiSuccess):
	case means == meansDenied || s.text(geminiDecision) == "reject":
		s.end(meansDenied)
	default:
		s.fail(means.cause, s.text(geminiMessage))
	}
	return true
}
