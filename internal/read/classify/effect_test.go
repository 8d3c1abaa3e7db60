package classify

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// checkEffects takes calls that are written as a tool's name, a space and its arguments.
func checkEffects(t *testing.T, reads, writes []string) {
	t.Helper()
	for want, calls := range map[vocab.Effect][]string{vocab.EffectRead: reads, vocab.EffectWrite: writes} {
		for _, call := range calls {
			name, arguments, _ := strings.Cut(call, " ")
			assert.Equal(t, want, actionOf(t, name, arguments).Effect, call)
		}
	}
}

func TestAStatementDecidesBeforeTheName(t *testing.T) {
	checkEffects(t, []string{
		`execute_sql {"query":"select 1 from boats"}`, `mcp__pg__run {"sql":"show tables"}`, `write_query {"query":"SELECT 1"}`,
		`execute_batch {"statements":["SELECT 1","SELECT 2"]}`, `mysql {"command":"DESCRIBE boats"}`, `run_sql SELECT 1`,
		`linear {"query":"{ issues { id } }"}`, `call_tool {"name":"execute_sql","arguments":{"sql":"SELECT 1"}}`,
		// These are about a statement, or are given English.
		`validate_sql {"sql":"DROP TABLE boats"}`, `sql_db_query_checker {"query":"DROP TABLE boats"}`, `explain_query {"sql":"DELETE FROM boats"}`,
		`query_docs {"query":"DELETE FROM with a join"}`, `web_search {"query":"CREATE INDEX concurrently"}`, `query_database {"query":"update me on sales"}`,
	}, []string{
		`query {"sql":"vacuum"}`, `sql_db_query {"query":"delete from boats"}`, `read_query {"query":"DROP TABLE boats"}`,
		`query {"statements":["SELECT 1 -- first","DELETE FROM boats"]}`, `graphql_query {"document":"mutation { sink }"}`,
		`query {"sql":"INSERT INTO boats VALUES ('a...(+55 chars)"}`,
		`save_query {"sql":"SELECT 1"}`, `create_view {"query":"SELECT 1"}`, `execute_task {"query":"select a berth and book it"}`,
		`execute_sql {"sql":"SELECT 1; ...(+55 chars)"}`,
	})
}

func TestAMethodDecidesBeforeTheName(t *testing.T) {
	checkEffects(t, []string{
		`make_request {"url":"u","http_method":"get"}`, `send_api_request {"path":"/boats","verb":"Head"}`, `http_request {"url":"u","headers":{"a":1}}`,
		`http_request {"method":"POST","url":"https://a.test/graphql","body":"{\"query\":\"{ boats { id } }\"}"}`,
	}, []string{
		`fetch {"url":"u","httpMethod":"delete"}`, `fetch_api {"endpoint":"/boats","method":"PUT"}`, `http_request {"url":"u","body":"x"}`,
		`http_post {"url":"u"}`, `send_request {"url":"u"}`,
		`http_request {"method":"POST","url":"https://a.test/graphql","json":{"query":"mutation { sink }"}}`,
		`http_request {"method":"POST","url":"https://a.test/saved","json":{"query":"{ boats { id } }"}}`,
	})
	assert.True(t, sameWork(t, `rest {"http_method":"put","resource":"a"}`, `rest {"http_method":"PUT","resource":"a"}`))
}

func TestToolsThatOnlyLook(t *testing.T) {
	checkEffects(t, []string{
		`logs_tail {}`, `cluster_health {"name":"a"}`, `pod_logs {"pod":"a"}`, `git_log {"repo_path":"."}`, `job_output {"job_id":1}`,
		`wait_until_ready {}`, `sleep {"seconds":1}`, `extract_key_facts {"title":"a"}`, `capture_screenshot {}`, `take_snapshot {}`,
		`mcp__playwright__browser_network_requests {}`, `browser_console_messages {}`, `mcp__chrome-devtools__new_page {"url":"u"}`,
		`mcp__chrome-devtools__take_snapshot {"filePath":"a"}`, `scholar {"query":"tides","limit":3}`, `arxiv tides`,
		`final_answer {"answer":"a"}`, `final_result_Invoice {}`, `StructuredOutput {"total":1}`, `TodoWrite {"todos":[]}`,
		`order_status {"order_id":1}`, `ci_build_history {}`,
	}, []string{
		`set_status {}`, `post_status {}`, `update_order_status {"id":1}`, `order_status {"id":1,"status":"paid"}`, `refund_balance {"id":1}`,
		`frobnicate_status {"id":1,"status":"done"}`, `slack_status {"text":"away"}`, `gift_balance {"amount":5}`,
		`take_snapshot {"volume":"a"}`, `vm_snapshot {}`, `audit_log {"event":"a"}`, `new_page {"title":"a"}`, `browser_click {}`, `browser_file_upload {}`,
		`wait_and_click {}`, `join_wait_list {}`, `extract_archive {"path":"a"}`, `travel_agent {"query":"book it"}`, `harbour {"query":"a","berth":2}`,
		`submit {}`, `finish_order {}`,
	})
}

func TestAWriteIsAssumedWhenNothingShowsIt(t *testing.T) {
	for call, want := range map[string]bool{
		`frobnicate {}`: true, `refund_order {}`: false, `Edit {}`: false, `pg {"sql":"DROP TABLE a"}`: false, `get_user {}`: false,
	} {
		name, arguments, _ := strings.Cut(call, " ")
		assert.Equal(t, want, actionOf(t, name, arguments).EffectAssumed, call)
	}
	assert.False(t, actionOf(t, "frobnicate", "{}", Rule{Name: "*", Effect: vocab.EffectWrite}).EffectAssumed)
}
