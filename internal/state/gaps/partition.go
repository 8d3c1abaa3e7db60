package gaps

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Partition is a numbered log of requests, such as a Kafka partition, that holds
// whole traces but may pass from one collector to another.
type Partition struct {
	Topic  string
	Number int32
}

// Position is how far this collector has read a partition.
type Position struct {
	Partition
	// Next is the offset after the last one read.
	Next int64
	// Skipped is when offsets were last found to have gone by unread, by the wall
	// clock. A span that began before then may have lost the spans below it.
	Skipped record.Time
}

// Code writes or reads the position.
func (p *Position) Code(c *codec.Coder) {
	codec.Text(c, &p.Topic)
	codec.Number(c, &p.Number)
	codec.Number(c, &p.Next)
	codec.Number(c, &p.Skipped)
}

// maxPartitions is far more than one collector reads. Each further one always counts as just skipped.
const maxPartitions = 4096

// Partitions is how far each partition has been read.
type Partitions struct {
	mu sync.Mutex
	of map[Partition]Position
}

// put needs mu.
func (ps *Partitions) put(p Position) {
	if known, ok := ps.of[p.Partition]; ok {
		p.Partition = known.Partition
	} else if len(ps.of) >= maxPartitions {
		return
	} else {
		p.Topic = strings.Clone(p.Topic)
	}
	ps.of[p.Partition] = p
}

// Advance notes that a request came from a partition. An offset that goes back
// is a resend, which misses nothing.
func (ps *Partitions) Advance(partition Partition, offset int64, now record.Time) Position {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p := ps.of[partition]
	if offset > p.Next {
		p.Skipped = now
	}
	p.Partition, p.Next = partition, offset+1
	ps.put(p)
	return p
}

// Positions lists the partitions read so far, for a journal to start afresh from.
func (ps *Partitions) Positions() []Position {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return slices.Collect(maps.Values(ps.of))
}

// Restore replays Advance. A snapshot may be older than the entry before it.
func (ps *Partitions) Restore(p Position) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	known := ps.of[p.Partition]
	p.Next, p.Skipped = max(p.Next, known.Next), max(p.Skipped, known.Skipped)
	ps.put(p)
}
