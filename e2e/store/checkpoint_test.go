package store_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestACheckpointIsAnsweredAndShownButIsNoRun(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	asks := func(id string) agenttest.Step { return agenttest.Plain("ask").With(wire.AttrCheckpoint, id) }
	answer := func(id string) gjson.Result {
		return gjson.Parse(harness.Get(t, s.URL+"/api/v1/checkpoints/"+id+"?wait="+harness.Deadline.String()))
	}
	spans := agenttest.Run(agenttest.FailedWrite("a.txt"), asks("first"), agenttest.Write("a.txt"), asks("second")).
		With(wire.AttrRunID, "job").Spans(1, agenttest.Past)

	s.sender.Send(agenttest.Batch(spans[:3]...))
	first := answer("first")
	assert.Equal(t, `["failed",true]`, first.Get("[verdict,provisional]").Raw)
	assert.Contains(t, first.Get("advice").Str, "write_file")
	status, _ := get(t, s.api(agenttest.TraceID(1).String()))
	assert.Equal(t, http.StatusAccepted, status)

	s.sender.Send(agenttest.Batch(spans[3:5]...))
	assert.Equal(t, "recovered", answer("second").Get("verdict").Str)
	s.sender.Send(agenttest.Batch(spans[5:]...))
	assert.Equal(t, `["recovered",1,{"total":2,"failed":1}]`, s.verdict("job").Get("[verdict,revision,checkpoints]").Raw)
	_, changes := get(t, s.URL+"/api/v1/changes")
	assert.Equal(t, `["job"]`, changes.Get("runs.#.run.id").Raw)
	_, problems := get(t, s.URL+"/api/v1/problems")
	assert.Empty(t, problems.Get("problems").Array())

	require.Equal(t, 200, b.open(s.page("job")))
	assert.Equal(t, "failed | recovered", b.text("#timeline li:nth-child(3).checkpoint .badge, #timeline li:nth-child(5).checkpoint .badge"))
	b.inspect("checkpoints")

	s.send(2, agenttest.Unsent(asks("stray")))
	assert.Equal(t, "unknown", answer("stray").Get("verdict").Str)
}
