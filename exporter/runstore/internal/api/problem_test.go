package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
)

func TestProblemsAreRankedAndFiltered(t *testing.T) {
	s, rare := serve(t), sample.Later(sample.Failed("c", "send"), sample.Now.Sub(sample.Start))
	assert.JSONEq(t, `{"problems": [], "truncated": false}`, s.ask(200, "GET /problems").Raw)
	rare.Run.Version, rare.Attributes = "2", map[string]string{"customer.id": "a&b"}
	s.Judge(sample.Failed("a", "deploy"), sample.Failed("b", "deploy"), rare, sample.Clean("d"))

	for query, tools := range map[string]string{
		"": `["deploy","send"]`, "sort=first_seen": `["send","deploy"]`, "limit=1": `["deploy"]`, "state=muted": `[]`,
		"since=7d": `["send"]`, "version=2": `["send"]`, "attr.customer.id=a%26b": `["send"]`,
	} {
		assert.Equal(t, tools, s.ask(200, "GET /problems?"+query).Get("problems.#.tool").Raw, query)
	}
	assert.Equal(t, `["c"]`, s.ask(200, "GET /runs?problem="+rare.Problems[0]).Get("runs.#.run.id").Raw)
	assert.JSONEq(t, `[{"version":"2","runs":1,"total":1,"share":1}, {"version":"","runs":0,"total":3,"share":0}]`,
		s.ask(200, "GET /problems/"+rare.Problems[0]).Get("versions").Raw)
	s.ask(404, "GET /problems/none")
	assert.Contains(t, s.ask(400, "GET /problems?state=done").Get("message").Str, "state")
}

func TestAChangeIsCheckedAndLogged(t *testing.T) {
	s, r := serve(t), sample.Failed("a", "deploy")
	s.Judge(r)
	patch := "PATCH /problems/" + r.Problems[0] + "\n"
	for body, message := range map[string]string{
		``:                                     "not JSON",
		`{"status": "muted"}`:                  `unknown field "status"`,
		`{"state": "regressed"}`:               "not one of open, muted, resolved",
		`{"state": "resolved", "until": "1d"}`: "only with the state muted",
		`{"state": "muted", "until": "2020-01-01T00:00:00Z"}`: "not in the future",
	} {
		assert.Contains(t, s.ask(400, patch+body).Get("message").Str, message)
	}
	s.ask(404, "PATCH /problems/none\n"+`{"state": "muted"}`)
	s.ask(403, patch+`{"state": "muted"}`, "Sec-Fetch-Site", "cross-site")
	require.Zero(t, s.Logs.Len())

	assert.Equal(t, `["muted","2026-04-09T09:00:00Z"]`, s.ask(200, patch+`{"state": "muted", "until": "1w"}`).Get("[state,until]").Raw)
	assert.Equal(t, "failed", s.ask(200, "GET /runs/a").Get("verdict").Str)
	s.ask(204, "DELETE /runs/a")
	lines := s.Logs.All()
	require.Len(t, lines, 2)
	assert.Subset(t, lines[0].ContextMap(), map[string]any{"problem": r.Problems[0], "state": "muted"})
	assert.Equal(t, map[string]any{"run": "a"}, lines[1].ContextMap())
}

func TestReadOnlyRefusesEveryChange(t *testing.T) {
	s, r := serve(t), sample.Failed("a", "deploy")
	s.ReadOnly = true
	s.Judge(r)
	assert.Contains(t, s.ask(403, "DELETE /runs/a").Get("message").Str, "read_only")
	s.ask(403, "PATCH /problems/"+r.Problems[0]+"\n"+`{"state": "muted"}`)
	assert.Equal(t, `["open",1]`, s.ask(200, "GET /problems/"+r.Problems[0]).Get("[state,runs]").Raw)
}
