package judge_test

import (
	"strings"
	"testing"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const (
	putRight = "recovered/redone"
	inDoubt  = "unknown/unverified_redo"
	left     = "failed/unresolved_action"
)

// retry is a call that fails with a message, then one that succeeds. Each is a tool's name, a space and its arguments.
type retry struct{ first, message, second, want string }

func checkRetries(t *testing.T, retries []retry) {
	t.Helper()
	call := func(text string) Step {
		name, arguments, _ := strings.Cut(text, " ")
		return Tool(name, arguments, "")
	}
	var scripts []script
	for _, r := range retries {
		scripts = append(scripts, script{r.first + ", then " + r.second, Run(call(r.first).Failed(r.message), call(r.second)), r.want})
	}
	defaults.check(t, scripts)
}

func TestAFreshHandle(t *testing.T) {
	const stale = "element not found"
	checkRetries(t, []retry{
		{`browser_type {"element":"City","ref":"e2","text":"Oslo"}`, stale, `browser_type {"element":"City","ref":"e9","text":"Oslo"}`, putRight},
		{`browser_fill_form {"fields":[{"name":"City","ref":"e2"}]}`, stale, `browser_fill_form {"fields":[{"name":"City","ref":"e9"}]}`, putRight},
		{`browser_type {"element":"City","ref":"e2"}`, stale, `browser_type {"element":"Street","ref":"e2"}`, left},
		{`click {"uid":"1_4"}`, "intercepted", `click {"uid":"2_4"}`, left},
		{`checkout {"element":"a","ref":"main"}`, stale, `checkout {"element":"a","ref":"next"}`, left},
	})
}

func TestAnAddedField(t *testing.T) {
	checkRetries(t, []retry{
		{`moor {"boat":"Ada"}`, "no", `moor {"boat":"Ada","nights":2}`, putRight},
		{`moor {"boat":"Ada"}`, "no", `moor {"boat":"Eve","nights":2}`, left},
		{`moor {"boat":"Ada","power":true}`, "no", `moor {"boat":"Ada","nights":2}`, left},
		{`create_ticket {"queue":"a","summary":"Leak"}`, "no", `create_ticket {"queue":"a","summary":"Rust","kind":"bug"}`, left},
	})
}

func TestAnArgumentThatTheToolDoesNotTake(t *testing.T) {
	const refusal = "moor() got an unexpected keyword argument 'pier'"
	checkRetries(t, []retry{
		{`moor {"boat":"Ada","pier":"B"}`, refusal, `moor {"boat":"Ada"}`, putRight},
		{`moor {"boat":"Ada","pier":"B"}`, refusal, `moor {"boat":"Ada","quay":"B"}`, putRight},
		{`moor {"boat":"Ada","pier":"B"}`, refusal, `moor {"boat":"Ada","quay":"C"}`, left},
		{`moor {"boat":"Ada","pier":"B"}`, refusal, `moor {"boat":"Eve"}`, left},
		{`moor {"boat":"Ada","pier":"B"}`, "the pier is closed", `moor {"boat":"Ada"}`, left},
		{`moor {"pier":"B"}`, refusal, `moor {}`, left},
	})
}

func TestAValueWrittenAnotherWay(t *testing.T) {
	checkRetries(t, []retry{
		{`tag_boat {"labels":"old"}`, "no", `tag_boat {"labels":["old"]}`, putRight + ` evidence.0.changed_arguments=["labels"]`},
		{`send_mail {"user_id":"me","to":"a"}`, "no", `send_mail {"user_id":"me","to":["a"]}`, putRight},
		{`send_mail {"to":"a, b"}`, "no", `send_mail {"to":["a","b"]}`, putRight},
		{`scale {"spec":"{\"n\": 2}"}`, "no", `scale {"spec":{"n":2}}`, putRight},
		{`send_mail {"to":"a"}`, "no", `send_mail {"to":["b"]}`, left},
		{`send_mail {"to":"a, b"}`, "no", `send_mail {"to":["a"]}`, left},
	})
}

func TestAnotherToolOnTheSameFile(t *testing.T) {
	checkRetries(t, []retry{
		{`save_document {"filename":"a.md"}`, "no", `write_file {"path":"./a.md"}`, putRight},
		{`edit_file {"path":"a.md"}`, "no", `bash {"command":"cat > a.md <<E\nx\nE"}`, putRight},
		{`use_tool {"tool":"edit_file","args":{"path":"a","line":2}}`, "no", `use_tool {"tool":"write_file","args":{"path":"a","mode":"w"}}`, putRight},
		{`write_file {"path":"a"}`, "no", `write_files {"files":[{"path":"a"},{"path":"b"}]}`, putRight},
		{`write_files {"files":[{"path":"a"},{"path":"b"}]}`, "no", `write_file {"path":"a"}`, left},
		{`write_file {"path":"a.md"}`, "no", `bash {"command":"echo x > a.md; ls"}`, left},
		{`write_file {"path":"a.md"}`, "no", `upload_file {"path":"a.md"}`, left},
		{`write_file {"path":"a.md"}`, "no", `save_file {"path":"a.md","bucket":"b"}`, left},
		{`delete_file {"path":"a.md"}`, "no", `bash {"command":"echo x > a.md"}`, left},
		{`bash {"command":"echo x > a.py && pytest"}`, "no", `bash {"command":"echo y > a.py"}`, left},
		{`write_note {"folder":"d","title":"a"}`, "no", `write_note {"folder":"d","title":"b"}`, left},
	})
}

func TestStatements(t *testing.T) {
	checkRetries(t, []retry{
		{`read_query {"query":"DELETE FROM a"}`, "no", `write_query {"query":"DELETE FROM a"}`, putRight},
		{`mcp__prod__query {"sql":"DELETE FROM a"}`, "no", `mcp__test__query {"sql":"DELETE FROM a"}`, left},
		{`query {"project_id":1,"sql":"DELETE FROM a"}`, "no", `query {"project_id":1,"sql":"SELECT 1"}`, left},
		{`read_query {"project_id":1,"sql":"DELETE FROM a"}`, "no", `write_query {"project_id":1,"sql":"DELETE FROM b"}`, inDoubt},
	})
}

func TestABatchOfOneIsItsCall(t *testing.T) {
	const post = `{"tool_slug":"CHAT_POST","arguments":{"room":"a"}}`
	checkRetries(t, []retry{
		{`multi_execute_tool {"tools":[` + post + `],"label":"one"}`, "no", `multi_execute_tool {"tools":[` + post + `]}`, putRight + " evidence.0.tool=CHAT_POST"},
		{`multi_execute_tool {"tools":[` + post + `,{"tool_slug":"B"}]}`, "no", `multi_execute_tool {"tools":[` + post + `]}`, left},
	})
}

func TestACorrectedValue(t *testing.T) {
	const first, complaint = `moor {"boat":"Ada","nights":"two"}`, "nights: invalid integer"
	checkRetries(t, []retry{
		{first, complaint, `moor {"boat":"Ada","nights":2}`, putRight},
		{first, complaint, `moor {"boat":"Eve","nights":2}`, left},
		{first, "no berth is free for two nights", `moor {"boat":"Ada","nights":1}`, left},
		{`moor {"boat":"Ada"}`, "invalid boat", `moor {"boat":"Eve"}`, left},
		{`moor {"boat_id":1,"nights":2}`, "invalid boat_id", `moor {"boat_id":2,"nights":2}`, left},
	})
}
