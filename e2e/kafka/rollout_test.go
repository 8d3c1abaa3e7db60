package kafka

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
)

func TestSpansAreJudgedWithoutTheOtherTopics(t *testing.T) {
	c := startFront(t, startBroker(t))
	c.createTopics("agent_spans")
	c.addJudge()
	runs := workload.Runs(seed, 1, 30)
	c.Send(workload.Batches(workload.Whole(runs), 128)...)
	workload.AwaitWhole(t, runs, c.sink)

	require.Error(t, c.front.TryLogs(workload.Logs(1, "text")))
	c.front.AwaitLog("UNKNOWN_TOPIC_OR_PARTITION", 1)
	topics, err := c.admin.ListTopics(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"agent_spans"}, topics.Names())
}

func TestJudgesTakeOverAGroupThatUsesTheDefaultStrategy(t *testing.T) {
	shortSession := everyReceiver("session_timeout: 6s")
	c := startCluster(t, 1, overrides{judge: []string{shortSession, everyReceiver("group_rebalance_strategies: [cooperative-sticky]")}})
	c.addJudge(shortSession)
	c.addJudge(shortSession)
	harness.Eventually(t, func(t *assert.CollectT) { assert.Len(t, c.assignments(t, "agent_spans"), 3) })
	c.judges[0].Stop()
	c.awaitMembers(2)

	var clock workload.Clock
	runs := workload.Runs(seed, 1, 60)
	c.Send(workload.Batches(clock.Stamp(workload.Whole(runs)), 128)...)
	workload.AwaitWhole(t, runs, c.sink)
}
