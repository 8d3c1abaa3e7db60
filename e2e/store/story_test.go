package store_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var (
	fine         = agenttest.Run(lookUp)
	refused      = agenttest.Run(lookUp, agenttest.Tool("refund_order", `{"order_id":"A-17"}`, `{"error":"card expired"}`))
	unauthorized = agenttest.Run(lookUp, agenttest.Tool("update_ticket", `{"id":7}`, "").Threw("HTTPError", "401 Client Error: Unauthorized"))
)

// receiver takes notices, unless it is down.
type receiver struct {
	mu       sync.Mutex
	down     bool
	refusals int
	// taken holds each notice's event and tool.
	taken []string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down {
		r.refusals++
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	r.taken = append(r.taken, gjson.GetBytes(body, "event").Str+" "+gjson.GetBytes(body, "problem.tool").Str)
}

func (r *receiver) setDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = down
}

func (r *receiver) await(t *testing.T, refusals int, taken ...string) {
	t.Helper()
	harness.Eventually(t, func(c *assert.CollectT) {
		r.mu.Lock()
		defer r.mu.Unlock()
		assert.GreaterOrEqual(c, r.refusals, refusals)
		assert.Equal(c, taken, r.taken)
	})
}

func TestADeployBringsOneNewProblem(t *testing.T) {
	channel := &receiver{}
	server := httptest.NewServer(channel)
	defer server.Close()
	s, hourAgo := startStore(t, "exporters::run_store::notify::endpoint: "+server.URL), time.Now().Add(-time.Hour)
	first := versioned("1", 100, hourAgo, fine, refused, fine, refused, fine, fine)
	second := versioned("2", 200, hourAgo.Add(time.Minute), unauthorized, refused, fine, unauthorized, refused, unauthorized)
	s.judge(first)
	channel.await(t, 0, "new refund_order")

	channel.setDown(true)
	s.judge(second)
	channel.await(t, 1, "new refund_order")
	s.Kill()
	channel.setDown(false)
	s.Restart()
	channel.await(t, 1, "new refund_order", "new update_ticket")

	_, list := get(t, s.URL+"/api/v1/problems")
	require.Equal(t, `[["update_ticket",3,"2"],["refund_order",4,"1"]]`, list.Get("problems.@reverse.#.[tool,runs,first_version]").Raw)
	link := s.URL + "/api/v1/problems/" + list.Get("problems.1.id").Str
	_, problem := get(t, link)
	assert.Equal(t, `[["2",0.5],["1",0]]`, problem.Get("versions.#.[version,share]").Raw)

	baseline := saved(t, first)
	worse := harness.CLI(t, nil, "check", "--excerpts", "--baseline", baseline, saved(t, second))
	assert.Equal(t, 1, worse.ExitCode, worse.Stderr)
	assert.Contains(t, worse.Stdout, problem.Get("title").Str)
	rolledBack := harness.CLI(t, nil, "check", "--baseline", baseline, saved(t, versioned("1", 300, hourAgo, refused, fine, fine, refused)))
	assert.Equal(t, 0, rolledBack.ExitCode, rolledBack.Stdout)

	_, problem = ask(t, http.MethodPatch, link, `{"state": "resolved"}`)
	require.Equal(t, "resolved", problem.Get("state").Str)
	s.Stop()
	s.Restart()
	s.judge(versioned("3", 400, time.Now(), unauthorized, unauthorized))
	_, problem = get(t, link)
	assert.Equal(t, "regressed", problem.Get("state").Str)
	channel.await(t, 1, "new refund_order", "new update_ticket", "regressed update_ticket")
}

func TestAReaderOfChangesSeesEveryRevisionOnce(t *testing.T) {
	const runs = 40
	s := startStore(t)
	var cursor string
	var seen, want []string
	poll := func() {
		_, page := get(t, s.URL+"/api/v1/changes?limit=7&after="+cursor)
		for _, r := range page.Get("runs").Array() {
			seen = append(seen, fmt.Sprint(r.Get("run.id"), r.Get("revision"), r.Get("verdict")))
		}
		cursor = page.Get("cursor").Str
	}
	for n := range uint64(runs) {
		// Each run's time is before or after that of the last, and its redo comes late.
		spans := agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("a.txt")).Spans(n+1, agenttest.Past.Add(time.Duration(n*17%runs)*time.Hour))
		id := agenttest.TraceID(n + 1).String()
		s.sender.Send(agenttest.Batch(slices.Concat(spans[:2], spans[3:])...))
		s.verdict(id)
		s.sender.Send(agenttest.Batch(spans[2]))
		if want = append(want, id+" 1 failed", id+" 2 recovered"); n%6 == 0 {
			poll()
		}
	}
	harness.Eventually(t, func(c *assert.CollectT) {
		assert.Empty(c, gjson.Get(harness.Get(c, s.URL+"/api/v1/runs?verdict=failed"), "runs").Array())
	})
	s.Stop()
	s.Restart()
	for before := -1; len(seen) > before; poll() {
		before = len(seen)
	}
	assert.ElementsMatch(t, want, seen)
}

func TestABackfillUnderNewRulesReplacesItsReports(t *testing.T) {
	rules := filepath.Join(t.TempDir(), "ignore.yaml")
	require.NoError(t, os.WriteFile(rules, []byte(`[]`), 0o600))
	s, file := startStore(t, "processors::run_failure::ignore: ${file:"+rules+"}"), saved(t, versioned("1", 1, agenttest.Past, refused))
	backfill := func(verdict string) {
		t.Helper()
		replay := harness.CLI(t, nil, "replay", "--keep", "--endpoint", s.HTTP, file)
		require.Zero(t, replay.ExitCode, replay.Stderr)
		harness.Eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, `["`+verdict+`"]`, gjson.Get(harness.Get(c, s.URL+"/api/v1/runs"), "runs.#.verdict").Raw)
		})
	}
	backfill("failed")
	require.NoError(t, os.WriteFile(rules, []byte(`['span.name == "execute_tool refund_order"']`), 0o600))
	s.Restart()
	backfill("clean")
	_, list := get(t, s.URL+"/api/v1/problems")
	assert.Empty(t, list.Get("problems").Array())
}
