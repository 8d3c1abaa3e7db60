package api

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/runfailure/runfailure/exporter/runstore/internal/guard"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/exporter/runstore/internal/storetest"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type server struct {
	*storetest.Store
	t   *testing.T
	mux *http.ServeMux
}

func serve(t *testing.T, metadataKeys ...string) server {
	t.Helper()
	s := server{storetest.New(t, metadataKeys...), t, http.NewServeMux()}
	Register(s.mux, s.Store.Store, guard.Guard{MetadataKeys: metadataKeys})
	return s
}

// ask requires the status, and that the OpenAPI file lists it for the route.
// A body follows the path on a line of its own. Headers are pairs of name and value.
func (s server) ask(status int, methodAndPath string, headers ...string) gjson.Result {
	s.t.Helper()
	method, path, _ := strings.Cut(methodAndPath, " ")
	path, body, _ := strings.Cut(path, "\n")
	r, w := httptest.NewRequest(method, "http://localhost"+prefix+path, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	s.mux.ServeHTTP(w, r)
	require.Equal(s.t, status, w.Code, "%s: %s", methodAndPath, w.Body)
	if _, route, ok := strings.Cut(r.Pattern, prefix); ok {
		assert.Contains(s.t, loadSpec(s.t).Paths[route][strings.ToLower(method)].Responses, strconv.Itoa(status), r.Pattern)
	}
	return gjson.Parse(w.Body.String())
}

func TestARunGoesFromUnseenToForgotten(t *testing.T) {
	s, failed := serve(t), sample.Failed("a", "deploy")
	for _, request := range []string{"GET /runs/a", "GET /runs/a/calls", "DELETE /runs/a"} {
		assert.Equal(t, "not_found", s.ask(404, request).Get("status").Str)
	}
	s.Send(sample.Call("a", 0, time.Second))
	assert.Equal(t, "pending", s.ask(202, "GET /runs/a").Get("status").Str)
	s.ask(202, "GET /runs/a/calls")

	s.Judge(failed)
	want, err := json.Marshal(failed)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), s.ask(200, "GET /runs/a?wait=10m").Raw)

	s.Send(sample.Call("a", time.Hour, 2*time.Hour))
	outdated := s.ask(202, "GET /runs/a")
	assert.JSONEq(t, string(want), outdated.Get("previous").Raw)
	assert.False(t, outdated.Get("verdict").Exists())

	s.ask(204, "DELETE /runs/a")
	s.ask(404, "GET /runs/a")
}

func TestAnyIDCanBeAskedFor(t *testing.T) {
	s := serve(t)
	for _, id := range []string{"team/job/7", "a/calls", "/lead", "trail/", "a//../b", "50% ?#&+", "日本"} {
		s.Judge(sample.Clean(id))
		assert.Equal(t, id, s.ask(200, "GET /runs/"+url.PathEscape(id)).Get("run.id").Str)
		s.ask(200, "GET /runs/"+url.PathEscape(id)+"/calls")
	}
	assert.Contains(t, s.ask(400, "GET /runs/team/job/7").Get("message").Str, "%2F")
}

func TestASupersededIDLeadsToItsSuccessor(t *testing.T) {
	s, renamed := serve(t), sample.Failed("new", "deploy")
	renamed.Revision, renamed.Supersedes = 2, []string{"old"}
	s.Judge(sample.Clean("old"), renamed)
	assert.Equal(t, "new", s.ask(200, "GET /runs/old").Get("run.id").Str)
	s.ask(204, "DELETE /runs/old")
	s.ask(404, "GET /runs/new")
}

func TestATraceWithSeveralRunsGivesNoVerdict(t *testing.T) {
	s, second := serve(t), sample.Failed("b", "deploy")
	second.Run.TraceID = sample.Trace("a")
	s.Judge(sample.Clean("a"), second)
	path := " /runs/" + second.Run.TraceID.String()
	for _, request := range []string{"DELETE" + path, "GET" + path + "?wait=1m", "GET" + path + "/calls"} {
		assert.Equal(t, `["a","b"]`, s.ask(409, request).Get("runs").Raw)
	}
}

func TestCallsSayWhatIsMissing(t *testing.T) {
	s, whole, cut := serve(t), sample.Failed("whole", "deploy"), sample.Failed("cut", "deploy")
	calls := []report.Call{{Name: "model", Outcome: vocab.OutcomeOK}, {Name: "deploy", Outcome: vocab.OutcomeError}, {Name: "model", Outcome: vocab.OutcomeOK}}
	whole.Trajectory, cut.Trajectory = report.Trajectory{Calls: calls}, report.Trajectory{Calls: calls[:1], Truncated: true}
	s.Judge(whole, cut, sample.Failed("off", "deploy"))

	const brief = "[calls.#.name,truncated,recorded,total]"
	assert.Equal(t, `[["model","deploy","model"],false,3,3]`, s.ask(200, "GET /runs/whole/calls").Get(brief).Raw)
	assert.Equal(t, `[["deploy"],false,3,3]`, s.ask(200, "GET /runs/whole/calls?outcome=error,uncertain").Get(brief).Raw)
	assert.Equal(t, `[[],true,1,3]`, s.ask(200, "GET /runs/cut/calls?outcome=error").Get(brief).Raw)
	off := s.ask(200, "GET /runs/off/calls")
	assert.Equal(t, `[[],true,0,3]`, off.Get(brief).Raw)
	assert.Contains(t, off.Get("message").Str, "max_trajectory")
}

func TestListsArePagedAndFiltered(t *testing.T) {
	s := serve(t)
	assert.JSONEq(t, `{"runs": []}`, s.ask(200, "GET /runs").Raw)
	s.Judge(sample.Failed("a", "deploy"), sample.Clean("b"), sample.Failed("c", "send"), sample.Failed("d", "send"))

	first := s.ask(200, "GET /runs?verdict=failed&limit=2")
	assert.Equal(t, `["d","c"]`, first.Get("runs.#.run.id").Raw)
	last := s.ask(200, "GET /runs?verdict=failed&limit=2&cursor="+first.Get("next_cursor").Str)
	assert.Equal(t, `[["a"]]`, last.Get("[runs.#.run.id,next_cursor]").Raw)
	assert.Empty(t, s.ask(200, "GET /runs?since=1h").Get("runs").Array())

	assert.JSONEq(t, `{"tools": [{"tool": "send", "unresolved_runs": 2, "failing_runs": 2}], "truncated": true}`, s.ask(200, "GET /tools?limit=1").Raw)
}

func TestAMistakeNamesItsParameter(t *testing.T) {
	s := serve(t)
	for request, name := range map[string]string{
		"GET /runs?verdict=broken":           "verdict",
		"GET /runs?verdicts=failed":          "verdicts",
		"GET /runs?agent=a&agent=b":          "agent",
		"GET /runs?since=yesterday":          "since",
		"GET /runs?limit=501":                "limit",
		"GET /runs?cursor=-":                 "cursor",
		"GET /runs?tool=a&unresolved_tool=b": "unresolved_tool",
		"GET /runs?tool=%zz":                 "query string",
		"GET /runs/a?wait=30":                "wait",
		"GET /runs/a?wait=11m":               "wait",
		"GET /runs/a/calls?outcome=red":      "outcome",
		"GET /tools?limit=0":                 "limit",
		"DELETE /runs/a?force=1":             "force",
	} {
		assert.Contains(t, s.ask(400, request).Get("message").Str, name, request)
	}
}

func everyRoute(id string) []string {
	var requests []string
	for _, route := range routes {
		requests = append(requests, route.method+" "+strings.Replace(route.path, "{id}", id, 1)+"\n"+`{"state": "muted"}`)
	}
	return requests
}

func TestAnUnreadableStoreIsNotAnEmptyOne(t *testing.T) {
	s := serve(t)
	require.NoError(t, s.DB.Close())
	for _, request := range everyRoute("a") {
		assert.Equal(t, "unavailable", s.ask(503, request).Get("status").Str)
	}
}

func TestEveryRouteIsGuarded(t *testing.T) {
	s, r := serve(t, "X-Tenant"), sample.Failed("a", "deploy")
	r.Tenant = "x-tenant=acme"
	s.Judge(r, sample.Clean("of no tenant"))
	for _, request := range everyRoute("a") {
		assert.Contains(t, s.ask(400, request).Get("message").Str, "X-Tenant")
		s.ask(403, request, "x-tenant", "acme", "Sec-Fetch-Site", "cross-site")
	}
	s.ask(404, "GET /runs/a", "x-tenant", "globex")
	s.ask(404, "DELETE /runs/a", "x-tenant", "globex")
	assert.Empty(t, s.ask(200, "GET /runs", "x-tenant", "").Get("runs").Array())
	assert.Empty(t, s.ask(200, "GET /tools", "x-tenant", "globex").Get("tools").Array())
	assert.Equal(t, `["a"]`, s.ask(200, "GET /runs", "x-tenant", "acme").Get("runs.#.run.id").Raw)
}

func TestTenantsStayHiddenWithoutMetadataKeysAndThatIsSaid(t *testing.T) {
	s, r := serve(t), sample.Failed("a", "deploy")
	r.Tenant = "x-tenant=acme"
	s.Judge(r)
	assert.Contains(t, s.ask(404, "GET /runs/a", "x-tenant", "acme").Get("message").Str, "metadata_keys")
	for _, list := range []string{"runs", "tools"} {
		answer := s.ask(200, "GET /"+list)
		assert.Empty(t, answer.Get(list).Array())
		assert.Contains(t, answer.Get("warning").Str, "metadata_keys")
	}
}
