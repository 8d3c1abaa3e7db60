package store_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestFromTheListToTheFailingCall(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	refund := agenttest.Tool("refund_order", `{"order_id":"A-17"}`, `{"error":"card expired"}`)
	failed := s.send(1, agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("a.txt"), refund))
	clean := s.send(2, agenttest.Run(agenttest.Write("a.txt")))
	for _, id := range []string{failed, clean, s.send(3, agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("a.txt")))} {
		s.verdict(id)
	}

	require.Equal(t, 200, b.open(s.URL))
	assert.ElementsMatch(t, []string{"failed", "recovered", "clean"}, b.all(".runs .badge"))
	counts := "all 3 | failed 1 | unknown 0 | degraded 0 | waiting 0 | cancelled 0 | recovered 1 | clean 1"
	assert.Equal(t, counts, b.text(".verdicts a"))
	b.follow(".chart a")
	assert.Len(t, b.all(".runs li"), 3)
	assert.Len(t, b.all(".chip"), 2, "the bar's start and end")

	b.follow(".verdicts .failed")
	assert.Equal(t, "failed", b.text(".runs .badge"))
	assert.Equal(t, counts, b.text(".verdicts a"))

	require.Equal(t, 200, b.load(chromedp.Click(chromedp.CSS(".runs .badge"))), "the whole row is a link")
	assert.Contains(t, b.text("h1"), "refund_order")
	assert.Regexp(t, "refund_order .*unresolved .*card expired", b.text("#last-tool"))
	assert.Regexp(t, `^refund_order .* No later call redid it \| write_file .* redone by write_file .*`+agenttest.SpanID(4).String(), b.text("#failures li"))
	assert.Equal(t, "write_file × 1", b.text("#writes li"))
	assert.Equal(t, "unknown", b.text("#cost"))
	assert.Equal(t, "http://127.0.0.1:1/trace/"+failed+"?uiFind="+agenttest.SpanID(5).String(), evaluate[string](b, `trace.href`))

	assert.Equal(t, "all 5 | ok 3 | warning 0 | error 2", b.text("#timeline nav a"))
	b.follow(`#timeline a[href*="outcome=error"]`)
	assert.Equal(t, "write_file | refund_order", b.text("#timeline li > div > code"))

	b.follow(`.top a[href^="tools"]`)
	assert.Equal(t, "refund_order 1 1 | write_file 0 1", b.text("tbody tr"), "the filter came along")
	b.open(s.URL + "/tools")
	assert.Equal(t, "refund_order 1 1 | write_file 0 2", b.text("tbody tr"))
	b.follow(`a[href*="?tool=write_file"]`)
	assert.Len(t, b.all(".runs li"), 2)

	require.Equal(t, 200, b.search(clean))
	assert.Equal(t, "CLEAN", b.text(".verdict .badge"))
}

func TestFiveStatesReadDifferently(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	states := []string{"No verdict yet", "Nothing was recorded", "Only LLM calls were recorded", "Recorded, and nothing failed", "The store did not answer"}
	expect := func(id string, status int, state string) {
		t.Helper()
		assert.Equal(t, status, b.open(s.page(id)), state)
		assert.Subset(t, b.all("h1, .note strong"), []string{state})
		for _, other := range states {
			if other != state {
				assert.NotContains(t, b.text("main"), other)
			}
		}
	}

	expect(s.send(1, agenttest.Unsent(agenttest.LLM())), 202, states[0])
	var id string
	for i, script := range []agenttest.Step{agenttest.Agent(), agenttest.Run(), fine} {
		id = s.send(uint64(2+i), script)
		s.verdict(id)
		expect(id, 200, states[1+i])
	}

	database, err := sql.Open("sqlite", filepath.Join(s.Dir, "runs.db")+"?_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	defer database.Close()
	_, err = database.Exec(`ALTER TABLE runs RENAME TO damaged`)
	require.NoError(t, err)
	expect(id, 503, states[4])
}

func TestFailuresPastTheTrajectoryAreCountedAndTheLastIsPinned(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	var steps []agenttest.Step
	for i := range 5000 - 240 - 2 {
		steps = append(steps, agenttest.Write(fmt.Sprint("good-", i)))
	}
	for i := range 240 {
		steps = append(steps, agenttest.FailedWrite(fmt.Sprint("bad-", i+1)))
	}
	id := s.send(1, agenttest.Run(steps...))
	s.verdict(id)

	b.open(s.page(id))
	assert.Equal(t, "240 tool failures", b.text("#failures h2"))
	assert.Contains(t, b.text("#failures .cut"), "20 of 240")
	assert.Regexp(t, "bad-240 .*"+agenttest.SpanID(5000).String()+" 2026-01-01 01:23:18 UTC 240 of 4,998 tool calls failed", b.text("#last-tool"))
	assert.Equal(t, "all 5,000 | ok 4,760 | warning 0 | error 240", b.text("#timeline nav a"))
	assert.Len(t, b.all("#timeline li"), 200)

	b.follow(`#timeline a[href*="outcome=error"]`)
	assert.Empty(t, b.all("#timeline li"))
	assert.Regexp(t, "first 200 of 5,000 calls.*After the cut: 240 calls", b.text("#timeline .cut"))
}

func TestHTMLAndSQLStayText(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	const text = `"><img id=injected src=x onerror=alert(1)>'); DROP TABLE runs; --`
	excerpted := s.send(1, agenttest.Run(agenttest.Write("a.txt").Failed(text)))
	s.verdict(excerpted)
	// The processor limits the characters of names, but a verdict may come from anywhere.
	s.sender.Send(verdictSpan(report.Report{
		Verdict: vocab.VerdictFailed, Revision: 1, Summary: text, Hint: text, Supersedes: []string{"old" + text},
		Attributes: map[string]string{text: text},
		Run:        report.Run{ID: text, Agent: text, Service: text, Version: text, ConversationID: text, Start: agenttest.Past, Error: vocab.CauseStatus, ErrorMessage: text},
		LLM:        report.LLM{Calls: 1, Error: 1, LastErrorModel: text, LastErrorMessage: text},
		Tool:       report.Tool{Calls: 1, Error: 1},
		Writes:     report.Writes{Tools: []string{text}, Counts: []int64{1}},
		Failures:   report.Failures{Total: 2, Tools: []string{text}, UnresolvedTools: []string{text}},
		Evidence:   []report.Failure{{Tool: text, Target: text, Message: text, Rule: text, ChangedArguments: []string{text}}},
		Trajectory: report.Trajectory{Calls: []report.Call{{Name: text, Target: text, Message: text}}},
	}))

	for _, step := range []struct {
		load     func() int
		selector string
	}{
		{func() int { return b.open(s.page(excerpted)) }, "#last-tool samp"},
		{func() int { return b.open(s.URL + "/tools") }, "tbody tr:first-child code"},
		{func() int { return b.follow("tbody tr:first-child a") }, ".summary"},
		{func() int { return b.follow(".summary") }, "#last-tool .what code"},
		{func() int { return b.follow(`a[href*="conversation="]`) }, ".summary"},
		{func() int { return b.follow(".runs .attribute") }, ".summary"},
		{func() int { return b.search(text[:50]) }, ".message a"},
	} {
		step.load()
		assert.Equal(t, text, b.text(step.selector))
		assert.Empty(t, b.all("#injected"))
	}
	b.open(s.page(text))
	for _, link := range []string{"#problems a", ".top nav a:first-child"} {
		require.Equal(t, 200, b.follow(link))
		assert.Contains(t, b.all(".version"), text)
		assert.Empty(t, b.all("#injected"))
	}
	assert.Equal(t, text, s.verdict(text).Get("evidence.0.tool").Str)
}

func TestAnIDWithSlashesOpens(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	const id = "../nightly//job 7?#"
	s.send(1, agenttest.Run().With(wire.AttrRunID, id))
	s.verdict(id)
	b.open(s.URL)
	require.Equal(t, 200, b.follow(".summary"))
	assert.Equal(t, 200, b.follow(`a[href^="api/"]`))
}

func TestDotsAreIDsToo(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	for i, id := range []string{".", ".."} {
		s.verdict(s.send(uint64(i+1), agenttest.Run().With(wire.AttrRunID, id)))
		require.Equal(t, 200, b.open(s.page(id)))
		require.Equal(t, 200, b.follow(`a[href^="api/"]`))
		assert.Contains(t, b.text("body"), `"run":{"id":"`+id+`"`)
	}
}

func TestTheFailureThatFailedTheRunIsOnTopUnderAShortHeadline(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	long := strings.Repeat("the quota is used up and ", 40)
	var steps []agenttest.Step
	for i := range 4 {
		steps = append(steps, agenttest.Tool(fmt.Sprint("create_order_", i), fmt.Sprintf(`{"name":%q}`, long), "").Failed(long))
	}
	id := s.send(1, agenttest.Run(append(steps, agenttest.Tool("read_file", `{"path":"notes.md"}`, "").Failed("no such file"))...))
	s.verdict(id)
	b.open(s.page(id))
	assert.Regexp(t, "^The call that failed the run create_order_3 ", b.text("#last-tool"))
	assert.Regexp(t, "…$", b.text("#last-tool samp"))
	assert.Less(t, len([]rune(b.text("h1"))), 200)
}

func TestFiltersAreCheckedAndKept(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	s.judge(versioned("1", 1, time.Now().Add(-time.Hour), fine, refused, agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("a.txt"))))
	s.judge(versioned("1", 10, time.Now().AddDate(0, 0, -8), refused))
	for query, message := range map[string]string{"verdcit=failed": `unknown parameter "verdcit"`, "agent=a&agent=b": "more than once"} {
		assert.Equal(t, 400, b.open(s.URL+"/?"+query))
		assert.Contains(t, b.text("main"), message)
	}

	require.Equal(t, 200, b.open(s.URL+"/?verdict=failed&verdict=clean&since=7d&agent=coder"))
	assert.ElementsMatch(t, []string{"failed", "clean"}, b.all(".runs .badge"))
	for _, link := range []string{".top nav a:nth-child(3)", ".top nav a:nth-child(1)", ".problems .title", ".summary", "#timeline nav a:last-child", ".top nav a:nth-child(2)"} {
		require.Equal(t, 200, b.follow(link))
		assert.Regexp(t, "agent=coder.*since=7d.*verdict=failed%2Cclean", evaluate[string](b, `location.search`), link)
	}
}
