package classify

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
)

func raised(message string) dialect.Ending {
	return dialect.Ending{Outcome: vocab.OutcomeError, ShowsError: true, Message: message}
}

func summary(result record.Result) string {
	return result.Outcome.String() + "/" + result.Cause.String() + "/" + result.Basis.String()
}

func TestToolOutcomes(t *testing.T) {
	holds := []string{`span.attributes["code"] == 409`}
	for _, tt := range []struct {
		tool, result string
		ending       dialect.Ending
		declared     vocab.Outcome
		rule         Rule
		want         string
	}{
		{tool: "charge", result: "done", want: "ok//"},
		{tool: "charge", ending: raised("no"), result: "Error: no", want: "error/status/status"},
		{tool: "charge", result: "Error: no", want: "error/result/result"},
		{tool: "charge", result: `{"error":"Rate limit exceeded"}`, want: "error/rate_limit/result"},
		{tool: "charge", ending: raised("request timed out"), want: "uncertain/timeout/status"},
		{tool: "charge", result: "Error: timed out", want: "uncertain/timeout/result"},
		{tool: "charge", ending: raised("socket hang up"), want: "uncertain/status/status"},
		{tool: "get_card", ending: raised("request timed out"), want: "error/timeout/status"},
		{tool: "bash", ending: raised("failed"), result: "exit code 1\nrate limit test timed out", want: "error/exit_code/status"},
		{tool: "bash", ending: raised("Command failed with exit code 1"), want: "error/exit_code/status"},
		{tool: "charge", ending: raised("paused"), result: `{"status":"waiting_user"}`, want: "waiting//result"},
		{tool: "charge", ending: dialect.Ending{Outcome: vocab.OutcomeDenied}, result: "Error: no", want: "denied//status"},
		{tool: "charge", declared: vocab.OutcomeUncertain, want: "uncertain/status/declared"},
		{tool: "charge", declared: vocab.OutcomeOK, ending: raised("exists"), want: "ok//declared"},
		{tool: "charge", declared: vocab.OutcomeWarning, ending: raised("no"), want: "error/status/status"},
		{tool: "charge", rule: Rule{FailedWhen: holds}, want: "error/result/failed_when"},
		{tool: "charge", rule: Rule{FailedWhen: holds}, ending: dialect.Ending{Outcome: vocab.OutcomeWaiting}, want: "waiting//status"},
		{tool: "charge", rule: Rule{FailedWhen: holds, OKWhen: holds}, declared: vocab.OutcomeError, want: "ok//ok_when"},
	} {
		obs := toolSpan(tt.tool, "{}")
		obs.Ending, obs.Result, tt.rule.Name = tt.ending, recorded(tt.result), "*"
		rec := classified(t, Settings{Tools: []Rule{tt.rule}}, obs, Stated{Outcome: tt.declared})
		assert.Equal(t, tt.want, summary(rec.Result), "%+v", tt)
	}
}

func TestLLMOutcomes(t *testing.T) {
	for _, tt := range []struct {
		finish dialect.Finish
		ending dialect.Ending
		want   string
	}{
		{finish: dialect.FinishTools, want: "ok//"},
		{finish: dialect.FinishTruncated, want: "warning/truncated/finish_reason"},
		{finish: dialect.FinishFiltered, want: "warning/filtered/finish_reason"},
		{finish: dialect.FinishCancelled, want: "cancelled//finish_reason"},
		{finish: dialect.FinishError, want: "error/status/finish_reason"},
		{finish: dialect.FinishTruncated, ending: raised("500"), want: "error/status/status"},
		{ending: raised("429 slow down"), want: "error/rate_limit/status"},
		{ending: raised("timed out"), want: "error/timeout/status"},
	} {
		rec := classified(t, Settings{}, dialect.Observation{Kind: record.KindLLM, Finish: tt.finish, Ending: tt.ending}, Stated{})
		assert.Equal(t, tt.want, summary(rec.Result))
		assert.Equal(t, tt.finish == dialect.FinishTools, rec.LLM.WantsTools)
	}
}

func TestTolerateWhen(t *testing.T) {
	obs := toolSpan("book", "{}")
	obs.Ending = raised("gone")
	for condition, want := range map[string]bool{`span.attributes["code"] == 409`: true, `span.attributes["code"] == 404`: false} {
		rec := classified(t, Settings{Tools: []Rule{{Name: "book", TolerateWhen: []string{condition}}}}, obs, Stated{})
		assert.Equal(t, want, rec.Tool.Tolerated)
		assert.Equal(t, vocab.OutcomeError, rec.Result.Outcome)
	}
}

func TestArgumentsThatTheToolCouldNotParseNameNoTarget(t *testing.T) {
	obs := toolSpan("write_file", `{"path":"a.md","content":"x`)
	obs.Ending = dialect.Ending{Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments}
	assert.Equal(t, vocab.TargetSourceMissing, classified(t, Settings{}, obs, Stated{}).Tool.Action.Target.Source)
}

func TestCommandsInTheBackgroundAreUnfinished(t *testing.T) {
	for arguments, want := range map[string]bool{
		`{"command":"make","run_in_background":true}`: true, `{"command":"make","run_in_background":false}`: false,
	} {
		assert.Equal(t, want, classified(t, Settings{}, toolSpan("bash", arguments), Stated{}).Tool.Unfinished)
	}
}

func TestExcerpts(t *testing.T) {
	on, off := true, false
	obs := toolSpan("write_file", `{"path":"a.md","content":"x"}`)
	obs.Ending = raised("EACCES: denied\n  at open")
	obs.Answers = []dialect.Answer{{Call: dialect.Call{Tool: "write_file"}, Outcome: vocab.OutcomeError, Message: "no"}}
	for _, tt := range []struct {
		all  bool
		tool *bool
		want []string
	}{
		{false, nil, []string{"", "", ""}},
		{true, &off, []string{"", "", ""}},
		{true, nil, []string{"a.md", "EACCES: denied", "no"}},
		{false, &on, []string{"a.md", "EACCES: denied", "no"}},
	} {
		rec := classified(t, Settings{Excerpts: tt.all, Tools: []Rule{{Name: "write_*", Excerpts: tt.tool}}}, obs, Stated{})
		assert.Equal(t, tt.want, []string{rec.Tool.Action.Target.Excerpt, rec.Result.Message, rec.Answers[0].Message})
	}
}
