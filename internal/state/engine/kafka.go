package engine

import (
	"context"
	"strconv"

	"go.opentelemetry.io/collector/client"

	"github.com/runfailure/runfailure/internal/state/gaps"
)

// The longest name that Kafka allows a topic.
const maxTopicLength = 249

// followPartition keeps count of the offsets that the Kafka receiver puts in client
// metadata. A jump shows that a rebalance gave some to another collector.
func (b *batch) followPartition(ctx context.Context) {
	metadata := client.FromContext(ctx).Metadata
	topic := metadata.Get("kafka.topic")
	if len(topic) == 0 || len(topic[0]) > maxTopicLength {
		return
	}
	number, hasNumber := firstNumber(metadata.Get("kafka.partition"), 32)
	offset, hasOffset := firstNumber(metadata.Get("kafka.offset"), 64)
	if !hasNumber || !hasOffset {
		return
	}
	b.position = b.engine.gaps.Partitions.Advance(gaps.Partition{Topic: topic[0], Number: int32(number)}, offset, b.engine.wallTime())
	// Stored for other traffic too, or its offsets would look skipped after a restart.
	if b.engine.journal != nil {
		b.entry.Position(b.position)
	}
}

func firstNumber(values []string, bits int) (int64, bool) {
	if len(values) == 0 {
		return 0, false
	}
	number, err := strconv.ParseInt(values[0], 10, bits)
	return number, err == nil && number >= 0
}
