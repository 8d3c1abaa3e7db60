// Package kafka tests the shipped scale-out configs on kfake, an in-memory Kafka.
package kafka

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runfailure/runfailure/e2e/harness"
)

const (
	topic      = "agent_spans"
	group      = "runfailure"
	partitions = 6
)

// cluster is a front collector, a broker, and judges that share one sink.
type cluster struct {
	harness.Sender
	sink   *harness.Sink
	judges []*harness.Collector

	t      *testing.T
	broker string
	admin  *kadm.Client
}

// overrides are added to the shipped configs of the two tiers.
type overrides struct{ front, judge []string }

func startCluster(t *testing.T, judges int, set overrides) *cluster {
	t.Helper()
	fake, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(partitions, topic), kfake.GroupMinSessionTimeout(time.Second))
	require.NoError(t, err)
	t.Cleanup(fake.Close)
	c := &cluster{t: t, sink: harness.StartSink(t), broker: fake.ListenAddrs()[0]}
	c.admin, err = kadm.NewOptClient(kgo.SeedBrokers(c.broker))
	require.NoError(t, err)
	t.Cleanup(c.admin.Close)

	front := harness.StartCollector(t, harness.Options{
		Files: []string{"config/kafka-front.yaml"},
		Env:   map[string]string{"KAFKA_BROKER": c.broker},
		Set:   set.front,
	})
	c.Sender = harness.NewSender(t, front.GRPC).WithRetry()
	for range judges {
		c.addJudge(set.judge...)
	}
	c.awaitMembers(judges)
	return c
}

func (c *cluster) addJudge(settings ...string) {
	c.t.Helper()
	c.judges = append(c.judges, harness.StartCollector(c.t, harness.Options{
		Files: []string{"config/kafka-judge.yaml"},
		Env: map[string]string{
			"KAFKA_BROKER":     c.broker,
			"JUDGE_NAME":       fmt.Sprint("judge-", len(c.judges)),
			"BACKEND_ENDPOINT": c.sink.Addr,
			"BACKEND_INSECURE": "true",
		},
		Set: append([]string{
			"connectors::run_metrics::flush_interval: 500ms",
			"processors::run_failure::grace: 200ms",
			"receivers::kafka::heartbeat_interval: 200ms",
		}, settings...),
		KeepReceiver: true,
	}))
}

// awaitMembers waits until count judges share all partitions evenly.
func (c *cluster) awaitMembers(count int) {
	c.t.Helper()
	harness.Eventually(c.t, func(t *assert.CollectT) {
		groups, err := c.admin.DescribeGroups(c.t.Context(), group)
		require.NoError(t, err)
		require.Equal(t, "Stable", groups[group].State)
		require.Len(t, groups[group].Members, count)
		for _, member := range groups[group].Members {
			assigned, ok := member.Assigned.AsConsumer()
			require.True(t, ok)
			require.Len(t, assigned.Topics, 1)
			require.Len(t, assigned.Topics[0].Partitions, partitions/count)
		}
	})
}

// awaitConsumed waits until the group has committed everything in the topic.
func (c *cluster) awaitConsumed() {
	c.t.Helper()
	harness.Eventually(c.t, func(t *assert.CollectT) {
		ends, err := c.admin.ListEndOffsets(c.t.Context(), topic)
		require.NoError(t, err)
		committed, err := c.admin.FetchOffsets(c.t.Context(), group)
		require.NoError(t, err)
		for partition, end := range ends[topic] {
			require.Equal(t, end.Offset, committed[topic][partition].At, "offset of partition %d", partition)
		}
	})
}

func (c *cluster) stopJudges() {
	c.t.Helper()
	for _, judge := range c.judges {
		judge.Stop()
	}
}
