package api

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
)

func TestACheckpointEndsItsWaitAndIsNoRun(t *testing.T) {
	s, asked := serve(t, "x-tenant"), sample.Checkpoint("turn/1", sample.Failed("a", "deploy"), time.Second)
	asked.Tenant = "x-tenant=acme"
	s.ask(404, "GET /checkpoints/turn%2F1", "X-Tenant", "acme")
	s.ask(400, "GET /checkpoints/turn%2F1?wait=5", "X-Tenant", "acme")

	go func() {
		assert.NoError(t, s.Time.BlockUntilContext(t.Context(), 1))
		assert.NoError(t, s.Consume(t.Context(), sample.Answers(asked)))
	}()
	answer := s.ask(200, "GET /checkpoints/turn%2F1?wait=5s", "X-Tenant", "acme")
	assert.Equal(t, `["failed",true,"Advice for turn/1"]`, answer.Get("[verdict,provisional,advice]").Raw)
	s.ask(404, "GET /checkpoints/turn%2F1", "X-Tenant", "globex")
	s.ask(404, "GET /runs/a", "X-Tenant", "acme")
}
