package classify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
)

// sameWork is the judge's test for a redo. A call is written as its tool's name, a space and its arguments.
func sameWork(t *testing.T, first, second string, rules ...Rule) bool {
	t.Helper()
	var actions [2]record.Action
	for i, call := range []string{first, second} {
		name, arguments, _ := strings.Cut(call, " ")
		actions[i] = actionOf(t, name, arguments, rules...)
		require.True(t, actions[i].Target.Source.Visible(), call)
	}
	return actions[0].Group == actions[1].Group && actions[0].Target.Digest == actions[1].Target.Digest
}

func TestSameTargets(t *testing.T) {
	for _, pair := range [][2]string{
		{`write_file {"path":"./docs//a.md","content":"x"}`, `write_file {"content":"y","path":"docs\\a.md"}`},
		{`edit_file {"file_path":"a.go","old_string":"x"}`, `write_file {"path":"b/../a.go"}`},
		{`apply_patch {"input":"*** Begin Patch\n*** Update File: a.go\n@@"}`, `Write {"file_path":"a.go"}`},
		{`write_files {"files":[{"path":"a","content":"x"}]}`, `write_file {"path":"a"}`},
		{`write_file {"path":"a.md","content":"xx...(+55 chars)"}`, `write_file {"path":"a.md"}`},
		{`refund_order {"order_id":7,"card_id":"a"}`, `refund_order {"card_id":"b","order_id":7.0}`},
		{`refund_order {"orderId":"7"}`, `refund_order {"order_id":7, "note":"cut`},
		{`return_order_items {"order_id":7,"item_ids":[1]}`, `return_order_items {"order_id":7,"item_ids":[2]}`},
		{`update_issue {"repo":"r","issue_number":1,"title":"a"}`, `update_issue {"repo":"r","issue_number":1,"title":"b"}`},
		{`create_page {"title":" Café ","kind":"a"}`, `create_page {"title":"Caf\u00e9","kind":"b","parent_id":null}`},
		{`send_email {"to":"a","subject":"x","request_id":1}`, `send_email {"to":"a","subject":"y","request_id":2}`},
		{`scale {"spec":{"a":1,"b":[2]},"timeout":5}`, `scale {'spec': {'b': [2.0], 'a': 1}, 'confirm_scale': True}`},
		{`scale {"replicas":2}`, `scale "{\"replicas\":2}"`},
		{`sync_all {}`, `sync_all  `},
		{`run_python {"code":"1/0"}`, `run_python {"code":"1/1"}`},
		{`run_action {"action":"SET","arguments":{"a":1,"b":2}}`, `run_action {"action":"SET","arguments":"{\"b\":2,\"a\":1}","confirm_x":true}`},
		{`run_action {"action":"SET","arguments":{"a":1},"step_id":1}`, `gateway {"name":"SET","arguments":{"a":1},"step_id":2,"req_id":2}`},
		{`call_tool {"name":"write_file","arguments":{"path":"./a","content":"x"}}`, `edit_file {"path":"a"}`},
		{`bash {"command":" ls -l ","timeout":5}`, `shell {"command":["ls","-l"]}`},
	} {
		assert.True(t, sameWork(t, pair[0], pair[1]), pair)
	}
}

func TestDifferentTargets(t *testing.T) {
	for _, pair := range [][2]string{
		{`write_file {"path":"a.md"}`, `write_file {"path":"A.md"}`},
		{`write_file {"path":"/a.md"}`, `write_file {"path":"a.md"}`},
		{`write_file {"path":"a.md"}`, `read_file {"path":"a.md"}`},
		{`write_file {"path":"a.md"}`, `delete_file {"path":"a.md"}`},
		{`write_file {"path":"a","repo":"x"}`, `write_file {"path":"a","repo":"y"}`},
		{`str_replace_editor {"command":"create","path":"a"}`, `str_replace_editor {"command":"view","path":"a"}`},
		{`http_request {"method":"POST","url":"https://a.test"}`, `http_request {"method":"GET","url":"https://a.test"}`},
		{`copy {"source_path":"a","destination":"b"}`, `copy {"source_path":"a","destination":"c"}`},
		{`transfer {"from_id":1,"to_id":2}`, `transfer {"from_id":2,"to_id":1}`},
		{`add_user_to_group {"user_id":1,"group_id":2}`, `add_user_to_group {"user_id":1,"group_id":3}`},
		{`refund_order {"order_id":9007199254740993}`, `refund_order {"order_id":9007199254740992}`},
		{`refund_order {"order_id":"007"}`, `refund_order {"order_id":7}`},
		{`refund_order {"order_id":7}`, `annotate_order {"order_id":7}`},
		{`update_issue {"repo":"a","issue_number":1}`, `update_issue {"repo":"b","issue_number":1}`},
		{`send_email {"session_id":"s","to":"a"}`, `send_email {"session_id":"s","to":"b"}`},
		{`create_page {"title":"a","parent_id":""}`, `create_page {"title":"b","parent_id":""}`},
		{`approve {"request_id":1}`, `approve {"request_id":2}`},
		{`create {"body":{"sku":1}}`, `create {"body":{"sku":2}}`},
		{`redeem {"code":"A"}`, `redeem {"code":"B"}`},
		{`set_labels {"add":"bug"}`, `set_labels {"remove":"bug"}`},
		{`route {"stops":["a","b"]}`, `route {"stops":["b","a"]}`},
		{`route {"stops":["ab","c"]}`, `route {"stops":["a","bc"]}`},
		{`run_action {"action":"SET","arguments":{"id":3,"state":"done"}}`, `run_action {"action":"SET","arguments":{"id":3,"labels":["a"]}}`},
		{`run_action {"action":"SET","arguments":{"id":3}}`, `run_action {"action":"UNSET","arguments":{"id":3}}`},
		{`tickets {"action":"set","id":1,"params":{"a":1}}`, `tickets {"action":"set","id":2,"params":{"a":1}}`},
	} {
		assert.False(t, sameWork(t, pair[0], pair[1]), pair)
	}
}

func TestTargetRules(t *testing.T) {
	page := Rule{Name: "create_*", Target: []string{"title", "space.key", "tags.0"}}
	assert.True(t, sameWork(t, `create_page {"title":"T","space":{"key":"A","x":1},"id":1}`, `create_page {"title":"T","space":{"key":"A"},"id":2}`, page))
	assert.False(t, sameWork(t, `create_page {"title":"T","space":{"key":"A"}}`, `create_page {"title":"T","space":{"key":"B"}}`, page))
	assert.False(t, sameWork(t, `create_page {"title":"A"}`, `create_page {"space":{"key":"A"}}`, page))
	assert.False(t, sameWork(t, `create_page {"tags":["a"]}`, `create_page {"tags":["b"]}`, page))
	assert.False(t, sameWork(t, `write_file {"path":"a","content":"x"}`, `write_file {"path":"a","content":"y"}`, Rule{Name: "*", Target: []string{"*"}}))
	assert.True(t, sameWork(t, `send_mail {"to":"a"}`, `queue_mail {"address":"a"}`,
		Rule{Name: "send_*", Group: "mail", Target: []string{"to"}}, Rule{Name: "*", Group: "mail", Target: []string{"address"}}))
	assert.Equal(t, vocab.TargetSourceIdentifier, actionOf(t, "create_page", `{"id":1}`, page).Target.Source)
	assert.Equal(t, vocab.TargetSourceMissing, actionOf(t, "create_page", `{"content":"x"}`, page).Target.Source)
	assert.Equal(t, vocab.TargetSourceHidden, actionOf(t, "create_page", `{"title":"T","spa`, page).Target.Source)
}

func TestTargetSources(t *testing.T) {
	for want, all := range map[vocab.TargetSource][]string{
		vocab.TargetSourceIdentifier: {`{"path":"a","title":"t"}`, `{"url":"u"}`, `{"userId":1}`},
		vocab.TargetSourceTitle:      {`{"title":"Loading..."}`, `{"recipient":"a","amount":1}`},
		vocab.TargetSourceArguments:  {`{"amount":1}`, `plain text`},
		vocab.TargetSourceMissing:    {`{}`, `{"content":"x","timeout":1}`},
		vocab.TargetSourceHidden: {
			`[REDACTED]`, `"__REDACTED__"`, `{"path":"<redacted>"}`, `{"to":["***"]}`, `{"path":"a.md","content":"x`, `{"path":"a`,
			`{"path":"long/na...[truncated]"}`, `{"page_id":12`, `{"path":"a"} {"path":"b"}`,
			`{"to":"<EMAIL_ADDRESS>"}`, `{"to":"****@a.test"}`, `{"path":"/home/[REDACTED]/a"}`,
		},
	} {
		for _, arguments := range all {
			assert.Equal(t, want, actionOf(t, "publish_page", arguments).Target.Source, arguments)
		}
	}
	hidden := classified(t, Settings{}, dialect.Observation{Kind: record.KindTool, Call: dialect.Call{Tool: "bash"}}, Stated{}).Tool.Action
	assert.Equal(t, record.Action{
		Called: "bash", Tool: "bash", Effect: vocab.EffectShell, Group: shellGroup, Target: record.Target{Source: vocab.TargetSourceHidden},
	}, hidden)
}

func TestDeclaredTargetWins(t *testing.T) {
	declared := func(arguments, target string) record.Target {
		return classified(t, Settings{}, toolSpan("write_file", arguments), Stated{Target: target}).Tool.Action.Target
	}
	assert.Equal(t, declared(`{"path":"a"}`, "t1"), declared(`[REDACTED]`, " t1 "))
	assert.NotEqual(t, declared(`{"path":"a"}`, "t1"), declared(`{"path":"a"}`, "t2"))
}

func TestEffects(t *testing.T) {
	for want, calls := range map[vocab.Effect][]string{
		vocab.EffectRead: {`get_post {}`, `get_command {"command":"ls -l"}`, `execute-tool {"tool_name":"search","params":{}}`},
		vocab.EffectShell: {
			`bash {}`, `start_process {"command":"foo"}`, `computer {"cmd":"pytest -x"}`, `use_tool {"tool":"bash","input":{"command":"ls"}}`,
		},
		vocab.EffectWrite: {
			`frobnicate {}`, `grant_access {"action":"read"}`, `bill {"method":"check"}`,
			`send_device_command {"command":"reboot"}`, `smart_home {"command":"turn it off"}`,
			`execute_sql {"command":"drop table a"}`, `str_replace_editor {"command":"create"}`, `create_job {"name":"get_a","parameters":{}}`,
		},
	} {
		for _, call := range calls {
			name, arguments, _ := strings.Cut(call, " ")
			assert.Equal(t, want, actionOf(t, name, arguments).Effect, call)
		}
	}
}

func TestFirstRuleMatchesTheUnwrappedName(t *testing.T) {
	action := actionOf(t, "run_action", `{"action":"PING_DB","arguments":{}}`,
		Rule{Name: "run_*"}, Rule{Name: "PING_*", Effect: vocab.EffectRead, Once: true}, Rule{Name: "*", Effect: vocab.EffectShell})
	assert.Equal(t, []string{"run_action", "PING_DB", "PING_*"}, []string{action.Called, action.Tool, action.Rule})
	assert.Equal(t, vocab.EffectRead, action.Effect)
	assert.True(t, action.EffectByRule && action.Once)
}

func TestOnlyGenericToolsAreUnwrapped(t *testing.T) {
	for call, want := range map[string]string{
		`gateway {"name":"get_a","arguments":{}}`:           "get_a",
		`rpc {"method":"get_a","params":{}}`:                "get_a",
		`issue_tracker {"action":"get_a","params":{}}`:      "get_a",
		`update_alarm {"action":"private","parameters":{}}`: "update_alarm",
		`run_job {"name":"private","arguments":{}}`:         "run_job",
		`alarm {"name":"private","parameters":{}}`:          "alarm",
	} {
		name, arguments, _ := strings.Cut(call, " ")
		assert.Equal(t, want, actionOf(t, name, arguments).Tool, call)
	}
}

func TestArgumentsThatMakeUpATargetAreMarked(t *testing.T) {
	marked := map[string]bool{}
	for _, argument := range actionOf(t, "pay", `{"note":"x","iban":"A","amount":5}`).Arguments {
		marked[argument.Name] = argument.NamesTarget
	}
	assert.Equal(t, map[string]bool{"note": false, "iban": true, "amount": true}, marked)
}

func TestKeptArgumentsDoNotDependOnOrder(t *testing.T) {
	var forward, backward string
	for i := range 2 * record.MaxArguments {
		member := fmt.Sprintf(`"a%d":1,`, i)
		forward, backward = forward+member, member+backward
	}
	assert.Equal(t, actionOf(t, "set", `{`+forward+`"id":1}`).Arguments, actionOf(t, "set", `{`+backward+`"id":1}`).Arguments)
}

func TestRequestsPastTheLimitLeaveOneThatNoSpanNames(t *testing.T) {
	for asked, last := range map[int]string{record.MaxRequests: "ping", record.MaxRequests + 9: dialect.UnreadRequests} {
		obs := dialect.Observation{Kind: record.KindLLM, Requests: slices.Repeat([]dialect.Call{{Tool: "ping"}}, asked)}
		requests := classified(t, Settings{}, obs, Stated{}).LLM.Requests
		require.Len(t, requests, min(asked, record.MaxRequests+1))
		assert.Equal(t, last, requests[len(requests)-1].Action.Called)
	}
	assert.NotEqual(t, dialect.UnreadRequests, actionOf(t, dialect.UnreadRequests, "{}").Called)
}

func TestRehearsals(t *testing.T) {
	for arguments, want := range map[string]bool{
		`{"dryRun":true}`: true, `{"dry_run":"true"}`: true, `{"dry_run":false}`: false, `{"dry_run":"false"}`: false,
		`{"action":"A","arguments":{"dry-run":1}}`: true, `{"action":"A","arguments":{},"dry_run":true}`: true,
		`{"command":"pytest --version"}`: true,
		`{"options":{"dry_run":true}}`:   true, `{"options":{"dry_run":false}}`: false, `{"mode":"dry_run"}`: true, `{"mode":"w"}`: false,
		`{"preview":true}`: true, `{"preview":"Hello"}`: false,
	} {
		assert.Equal(t, want, actionOf(t, "run_it", arguments).Rehearsal, arguments)
	}
}

func TestExplores(t *testing.T) {
	for arguments, want := range map[string]bool{
		`{"command":"ls"}`: true, `{"command":"pytest; ls"}`: true, `{"shell_id":"a"}`: true,
		`{"command":"pytest"}`: false, `{"command":"npm","args":["test"]}`: false, `{"command":["bash","-lc","cd a && make"]}`: false,
		`{"command":"ls; ...(+55 chars)"}`: false, `{"command":"ls`: false,
		`{"shell_command":"pytest"}`: false, `{"line":"git push"}`: false, `{"shell_command":"ls"}`: true,
	} {
		assert.Equal(t, want, actionOf(t, "bash", arguments).Explores, arguments)
		assert.False(t, classified(t, Settings{ShellAll: true}, toolSpan("bash", arguments), Stated{}).Tool.Action.Explores)
	}
}

func TestArgumentsAreBoundedAndCanonical(t *testing.T) {
	var many strings.Builder
	for i := range 40 {
		fmt.Fprintf(&many, `"a%d":1,`, i)
	}
	arguments := actionOf(t, "write_file", `{`+many.String()+`"path":"a"}`).Arguments
	require.Len(t, arguments, record.MaxArguments)
	assert.True(t, arguments[0].Name == "path" && arguments[0].NamesTarget && !arguments[1].NamesTarget)

	action := actionOf(t, "set", `{"id":1,"spec":{"a":1,"b":" x "}}`)
	assert.Equal(t, action, actionOf(t, "set", `{"spec":{"b":"x","a":1.0},"id":1}`))
	changed := actionOf(t, "set", `{"id":1,"spec":{"a":2,"b":"x"}}`)
	assert.NotEqual(t, action.Identity, changed.Identity)
	assert.NotEqual(t, action.Arguments[1], changed.Arguments[1])
}

func TestSpansAndRequestsAgree(t *testing.T) {
	for _, tt := range []struct{ tool, arguments, bare string }{
		{"run_command", `{"command":"pnpm test"}`, "pnpm test"},
		{"read_file", `{"path":"./a.md"}`, "a.md"},
		{"search", `{"query":"a (b) c"}`, "a (b) c"},
		{"cancel_order", `{"order_id":7}`, "7"},
	} {
		want := requestOf(t, tt.tool, recorded(tt.arguments)).Action
		assert.Equal(t, want, actionOf(t, tt.tool, tt.arguments))
		assert.Equal(t, want, actionOf(t, tt.tool, strings.ReplaceAll(tt.arguments, `"`, "'")))
		obs := toolSpan(tt.tool, tt.bare)
		obs.Call.Arguments.Bare = true
		bare := classified(t, Settings{}, obs, Stated{}).Tool.Action
		assert.Equal(t, []any{want.Target.Digest, want.Identity, want.Checks}, []any{bare.Target.Digest, bare.Identity, bare.Checks}, tt.tool)
	}
}

func TestBrokenRequests(t *testing.T) {
	for _, text := range []string{`{"path":"a.md","content":"x`, `[1]`, `"a.md"`, `{"path":"a",}`} {
		request := requestOf(t, "write_file", recorded(text))
		assert.True(t, request.Broken, text)
		assert.Equal(t, actionOf(t, "write_file", "{}").Target, request.Action.Target, text)
	}
	for _, arguments := range []dialect.Payload{
		{}, recorded(" "), recorded(`{"path":"a"}`), recorded(`{"path":"a...(+55 chars)`), {Text: `{"pa`, Recorded: true, Cut: true},
	} {
		assert.False(t, requestOf(t, "write_file", arguments).Broken, arguments.Text)
	}
}

// The journal stores these hashes, so a change would keep a call made after an upgrade from redoing an earlier one.
func TestHashesAreStable(t *testing.T) {
	write, check := actionOf(t, "write_file", `{"path":"a","repo":"r"}`), actionOf(t, "bash", `{"command":"go test ./a"}`).Checks[0]
	assert.Equal(t, "5d1e5772d59b0e98ed119b639152141f 1a6cd5275bfedc50 ed119b639152141f 283dd4bb35662688 [e6c632b61e964e1f]",
		fmt.Sprintf("%x %x %x %x %x", write.Target.Digest, write.Group, write.Identity, check.Name, check.Operands))
}

func FuzzAction(f *testing.F) {
	f.Add("write_file", `{"files":[{"path":"a"}],"space":{"key":[1.5e3]},"patch":"+++ b/a"}`)
	f.Add("call_tool", `{"name":"bash","id":1,"arguments":"{'command': ['make', 'a b'], 'args': 'x'}"}`)
	f.Add("mcp__a__b.getURLs", `"{\"a\":\"...(+5 chars)`)
	f.Fuzz(func(t *testing.T, name, arguments string) {
		for _, rules := range [][]Rule{nil, {{Name: "*", Target: []string{"space.key.0", "id"}}}} {
			action := classified(t, Settings{Excerpts: true, Tools: rules}, toolSpan(name, arguments), Stated{}).Tool.Action
			require.LessOrEqual(t, len(action.Arguments), record.MaxArguments)
			require.Equal(t, action.Target.Source.Visible(), action.Target.Digest != record.Digest{})
		}
		requestOf(t, name, recorded(arguments))
	})
}
