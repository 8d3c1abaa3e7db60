package page

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/guard"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/exporter/runstore/internal/storetest"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type site struct {
	*storetest.Store
	tb  testing.TB
	mux *http.ServeMux
}

func serve(tb testing.TB, metadataKeys ...string) site {
	tb.Helper()
	s := site{storetest.New(tb, metadataKeys...), tb, http.NewServeMux()}
	Register(s.mux, s.Store.Store, guard.Guard{MetadataKeys: metadataKeys}, "https://traces.example/{trace_id}?span={span_id}")
	return s
}

func (s site) source(status int, link string) string {
	s.tb.Helper()
	w := httptest.NewRecorder()
	s.mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost/"+strings.TrimPrefix(link, listPath), http.NoBody))
	require.Equal(s.tb, status, w.Code, "%s %v", link, s.Logs.All())
	return w.Body.String()
}

func runLink(id string) string { return place{}.Run(id).With() }

var tags = regexp.MustCompile(`<[^>]*>`)

// read returns the words on a page.
func (s site) read(status int, link string) string {
	s.tb.Helper()
	return html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(s.source(status, link), " ")), " "))
}

func (s site) readRun(r report.Report) string {
	s.tb.Helper()
	s.Judge(r)
	return s.read(200, runLink(r.Run.ID))
}

func TestOnlyACleanAndFullyRecordedRunReassures(t *testing.T) {
	s := serve(t)
	for _, verdict := range vocab.Verdicts() {
		for _, coverage := range vocab.CoverageUnset.Values() {
			r := sample.Clean(fmt.Sprint(verdict, coverage))
			r.Verdict, r.Coverage = verdict, coverage
			assert.Equal(t, verdict == vocab.VerdictClean && coverage == vocab.CoverageBoth, strings.Contains(s.readRun(r), "nothing failed"), r.Run.ID)
		}
	}
}

func TestAnOutdatedVerdictDoesNotReassure(t *testing.T) {
	s := serve(t)
	s.Send(sample.Call("a", time.Hour, 2*time.Hour))
	text := s.readRun(sample.Clean("a"))
	assert.Contains(t, text, "This verdict is out of date")
	assert.NotContains(t, text, "nothing failed")
}

func TestWhatIsUnknownIsNotZero(t *testing.T) {
	s, free, tiny := serve(t), sample.Clean("free"), sample.Clean("tiny")
	free.Cost, tiny.Cost = new(0.0), new(0.00000123)
	unknown := s.readRun(sample.Clean("unknown"))
	assert.Contains(t, unknown, "Input tokens not reported Output tokens not reported Cost unknown")
	assert.Contains(t, unknown, "The run made 3 calls, but no trajectory was kept")
	assert.Contains(t, s.readRun(free), "Cost 0 ")
	assert.Contains(t, s.readRun(tiny), "Cost 0.00000123 ")
}

func TestErrorsArePinnedAboveEverythingElse(t *testing.T) {
	s, r := serve(t), sample.Failed("a", "deploy")
	r.Hint, r.Run.Error, r.Run.ErrorMessage = "record arguments", vocab.CauseStatus, "MaxTurnsExceeded"
	r.LLM = report.LLM{Calls: 2, OK: 1, Error: 1, LastError: vocab.SpanID{9}, LastErrorCause: vocab.CauseRateLimit, LastErrorModel: "big-model"}
	r.Failures.Total, r.Failures.Redone, r.Tool.Calls, r.Tool.Writes = 2, 1, 3, 1
	r.Evidence = append(r.Evidence, report.Failure{
		SpanID: vocab.SpanID{2}, TraceID: vocab.TraceID{7}, Tool: "write_file", Outcome: vocab.OutcomeUncertain, Cause: vocab.CauseTimeout,
		Resolution: vocab.ResolutionRedone, RedoneBy: vocab.SpanID{3}, ChangedArguments: []string{"mode"}, PossibleDuplicate: true,
	})
	r.Writes = report.Writes{Tools: []string{"edit_file"}, Counts: []int64{1}}
	r.Trajectory = report.Trajectory{Truncated: true, Calls: []report.Call{{SpanID: vocab.SpanID{3}, Name: "edit_file", Offset: 2, Outcome: vocab.OutcomeOK}}}

	assert.Regexp(t, strings.Join([]string{
		r.Summary, "Hint: record arguments", "The run's own error refunds error status MaxTurnsExceeded",
		"The call that failed the run deploy", "Last failed LLM call big-model rate limited",
		"write_file timed out, so it may have happened 0200000000000000 redone by edit_file at 2.0 s It may have happened twice 0300000000000000 changed mode",
		"Writes that succeeded", "edit_file × 1", "it holds the first 1 of 5 calls",
	}, ".*"), s.readRun(r))
	assert.Contains(t, s.source(200, runLink("a")), `href="https://traces.example/`+vocab.TraceID{7}.String()+`?span=0200000000000000"`)

	r.Reason, r.Revision = vocab.ReasonLLMError, 2
	assert.Regexp(t, "Last failed LLM call.*Last unresolved tool call", s.readRun(r), "the call that decided the verdict comes first")
}

func TestFailuresAreCountedWithTheEvidenceTurnedOff(t *testing.T) {
	r := sample.Failed("a", "deploy")
	r.Evidence, r.Failures.Truncated = nil, true
	assert.Regexp(t, "The call that failed the run deploy.*1 tool failure.*it shows 0 of 1.*deploy", serve(t).readRun(r))
}

func TestARunSaysWhyItFailedAndWhatWasNotSeen(t *testing.T) {
	r := sample.Failed("a", "deploy")
	r.Reply, r.Loss, r.Tool.Unread = vocab.ReplyClaimsSuccess, vocab.LossMemory, 2
	r.Evidence[0].Category, r.Evidence[0].HTTPStatus, r.Evidence[0].ErrorType = vocab.CategoryRateLimit, 429, "QuotaError"
	assert.Regexp(t, "the reply claims success.*memory_limit_mib.*2 tool calls without a recorded result.*rate limit HTTP 429 QuotaError", serve(t).readRun(r))
}

func TestWordsFromANewerReleaseAreShown(t *testing.T) {
	s, r := serve(t), sample.Failed("a", "deploy")
	r.Reason, r.Reply, r.Loss, r.Evidence[0].Cause = "new_reason", "new_reply", "new_loss", "new_cause"
	assert.Regexp(t, "failed new reason .*the reply is new reply.*new_loss.*new cause", s.readRun(r))
	assert.Contains(t, s.read(200, "?verdict=failed"), "new reason")
}

func TestCheckpointsStandAmongTheCalls(t *testing.T) {
	s, r := serve(t), sample.Clean("a")
	r.Checkpoints = report.Checkpoints{Total: 2, Failed: 1}
	r.Trajectory.Calls = []report.Call{{Name: "deploy", Outcome: vocab.OutcomeError}, {Name: "redeploy", Offset: 20, Outcome: vocab.OutcomeOK}}
	s.Send(sample.Answers(sample.Checkpoint("last", r, 30*time.Second), sample.Checkpoint("first", sample.Failed("a", "deploy"), 10*time.Second)))
	assert.Regexp(t, " deploy .*Checkpoint failed Advice for first.* redeploy .*Checkpoint clean .*Checkpoints 2 failed 1", s.readRun(r))
}

func TestSearch(t *testing.T) {
	s, renamed := serve(t), sample.Clean("16dccffe-job/7")
	renamed.Supersedes = []string{"old"}
	s.Judge(renamed)
	assert.Contains(t, s.read(200, runLink("old")), "You asked for old")
	assert.Contains(t, s.source(404, runLink(" 16dccffe ")), `href="run?id=16dccffe-job%2F7"`)
	assert.Contains(t, s.read(404, runLink("16dcd")), "No run with this id")
	assert.Contains(t, s.read(400, runLink("")), "id is empty")
}

func TestTheListCountsEveryRunAndPages(t *testing.T) {
	s := serve(t)
	assert.Contains(t, s.read(200, ""), "No verdict is stored")
	reports := []report.Report{sample.Clean("fine")}
	for i := range runsPerPage + 1 {
		reports = append(reports, sample.Failed(fmt.Sprint("run", i), "deploy"))
	}
	s.Judge(reports...)

	assert.Contains(t, s.read(200, "?verdict=failed"), "all 52 failed 51 unknown 0 degraded 0 waiting 0 cancelled 0 recovered 0 clean 1")
	older := regexp.MustCompile(`rel="next" href="([^"]*)"`).FindStringSubmatch(s.source(200, "?verdict=failed"))[1]
	assert.Equal(t, []string{"run0"}, regexp.MustCompile(`run\d+|fine`).FindAllString(s.read(200, html.UnescapeString(older)), -1))
	assert.Contains(t, s.read(200, "?since=1h"), "No stored run matches")
	assert.Contains(t, s.read(200, toolsPath), "deploy 51 51")
	assert.Contains(t, s.read(400, "?verdict=red"), `verdict: "red" is not one of`)
}

func TestTheChartFitsItsRuns(t *testing.T) {
	for span, want := range map[time.Duration]string{
		time.Hour:            "5 min a bar",
		30 * time.Hour:       "1 h a bar",
		7 * 24 * time.Hour:   "6 h a bar",
		999 * 24 * time.Hour: "(1 earlier run not drawn)",
	} {
		s, early := serve(t), sample.Failed("early", "deploy")
		early.Run.Start = sample.Start.Add(-span)
		s.Judge(early, sample.Clean("late"))
		text := s.read(200, "")
		assert.Contains(t, text, want)
		assert.Contains(t, text, "all 2 failed 1")
	}
}

func TestAnUnreadableStoreIsNotAnEmptyOne(t *testing.T) {
	s := serve(t)
	require.NoError(t, s.DB.Close())
	for _, link := range []string{listPath, toolsPath, problemsPath, problemPath + "?id=a", runLink("a")} {
		assert.Contains(t, s.read(503, link), "The store did not answer")
	}
}

func TestTenants(t *testing.T) {
	r := sample.Failed("a", "deploy")
	r.Tenant = "x-tenant=acme"
	scoped, unscoped := serve(t, "x-tenant"), serve(t)
	scoped.Judge(r)
	unscoped.Judge(r)
	for _, link := range []string{listPath, toolsPath, problemsPath, problemPath + "?id=a", runLink("a")} {
		assert.Contains(t, scoped.read(400, link), "set the header x-tenant")
	}
	scoped.source(200, "assets/base.css")
	assert.Regexp(t, "Some runs are hidden.*metadata_keys.*all 0", unscoped.read(200, listPath))
}

func TestSeconds(t *testing.T) {
	for s, want := range map[float64]string{0: "0 ms", 0.9999: "1.0 s", 12.34: "12.3 s", 59.99: "1 min 0 s", 3599.9: "1 h 0 min", 90000: "25 h 0 min"} {
		assert.Equal(t, want, seconds(s))
	}
}

func TestEveryLossHasItsWords(t *testing.T) {
	for _, loss := range vocab.LossNone.Values() {
		assert.NotEmpty(t, lossWords[loss], loss)
	}
}
