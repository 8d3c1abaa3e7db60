package kafka

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestACheckpointReachesTheJudgeOfItsTrace(t *testing.T) {
	c, want := startCluster(t, 3, overrides{}), map[string]vocab.Verdict{}
	for trace := uint64(1); trace <= 30; trace++ {
		id, call, verdict := fmt.Sprint("ask-", trace), agenttest.Write("a.txt"), vocab.VerdictClean
		if trace%2 == 0 {
			call, verdict = agenttest.FailedWrite("a.txt"), vocab.VerdictFailed
		}
		want[id] = verdict
		ask := agenttest.Plain("ask").With(wire.AttrCheckpoint, id).WithInt(wire.AttrCheckpointToolCalls, 1)
		spans := agenttest.Run(call, ask).Spans(trace, agenttest.Past)
		c.Send(agenttest.Batch(spans[:2]...), agenttest.Batch(spans[2]))
	}
	harness.Eventually(t, func(t *assert.CollectT) {
		got := map[string]vocab.Verdict{}
		for _, batch := range c.sink.Traces() {
			for _, span := range wire.CheckpointSpans(batch) {
				answer, err := wire.DecodeCheckpoint(span)
				require.NoError(t, err)
				got[answer.ID] = answer.Verdict
			}
		}
		assert.Equal(t, want, got)
	})
	assert.Empty(t, c.sink.Verdicts(), "no run has ended")
}
