// Package kafka tests the shipped scale-out configs on Apache Kafka or on kfake, an in-memory one.
package kafka

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runfailure/runfailure/e2e/harness"
)

const partitions = 6

// groupOf names the consumer group that reads each topic.
var groupOf = map[string]string{"agent_spans": "runfailure", "agent_logs": "runfailure-logs", "agent_metrics": "runfailure-metrics"}

// cluster is a front collector, a broker, and judges that share one sink.
type cluster struct {
	harness.Sender
	front  *harness.Collector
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
	return startClusterOn(t, startBroker(t), judges, set)
}

func startClusterOn(t *testing.T, broker string, judges int, set overrides) *cluster {
	t.Helper()
	c := startFront(t, broker, set.front...)
	c.createTopics(slices.Collect(maps.Keys(groupOf))...)
	for range judges {
		c.addJudge(set.judge...)
	}
	c.awaitMembers(judges)
	return c
}

// startFront gives a cluster without topics or judges.
func startFront(t *testing.T, broker string, settings ...string) *cluster {
	t.Helper()
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(broker))
	require.NoError(t, err)
	t.Cleanup(admin.Close)
	c := &cluster{t: t, sink: harness.StartSink(t), broker: broker, admin: admin}
	c.front = harness.StartCollector(t, harness.Options{
		Files: []string{"config/kafka-front.yaml"},
		Env:   map[string]string{"KAFKA_BROKER": c.broker},
		Set:   settings,
	})
	c.Sender = harness.NewSender(t, c.front.GRPC).WithRetry()
	return c
}

func (c *cluster) createTopics(topics ...string) {
	c.t.Helper()
	for _, topic := range topics {
		_, err := c.admin.CreateTopic(c.t.Context(), partitions, 1, nil, topic)
		require.NoError(c.t, err)
	}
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
			everyReceiver("heartbeat_interval: 200ms"),
		}, settings...),
		KeepReceiver: true,
	}))
}

func everyReceiver(setting string) string {
	return fmt.Sprintf("receivers: {kafka: {%[1]s}, kafka/logs: {%[1]s}, kafka/metrics: {%[1]s}}", setting)
}

// awaitMembers waits until count judges share all partitions evenly, each with the same numbers in every topic.
func (c *cluster) awaitMembers(count int) {
	c.t.Helper()
	harness.Eventually(c.t, func(t *assert.CollectT) {
		spans := c.assignments(t, "agent_spans")
		require.Len(t, spans, count)
		for _, numbers := range spans {
			require.Len(t, numbers, partitions/count)
		}
		require.Equal(t, spans, c.assignments(t, "agent_logs"))
		require.Equal(t, spans, c.assignments(t, "agent_metrics"))
	})
}

// assignments lists the partitions of a topic by the name of their judge.
func (c *cluster) assignments(t require.TestingT, topic string) map[string][]int32 {
	groups, err := c.admin.DescribeGroups(c.t.Context(), groupOf[topic])
	require.NoError(t, err)
	group, numbers := groups[groupOf[topic]], map[string][]int32{}
	require.Equal(t, "Stable", group.State)
	for _, member := range group.Members {
		assigned, ok := member.Assigned.AsConsumer()
		require.True(t, ok)
		require.Len(t, assigned.Topics, 1)
		numbers[*member.InstanceID] = assigned.Topics[0].Partitions
	}
	return numbers
}

// awaitConsumed waits until the judges have committed every span.
func (c *cluster) awaitConsumed() {
	c.t.Helper()
	const topic = "agent_spans"
	harness.Eventually(c.t, func(t *assert.CollectT) {
		ends, err := c.admin.ListEndOffsets(c.t.Context(), topic)
		require.NoError(t, err)
		committed, err := c.admin.FetchOffsets(c.t.Context(), groupOf[topic])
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
