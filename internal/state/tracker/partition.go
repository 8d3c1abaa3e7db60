package tracker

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

type positions struct {
	mu sync.Mutex
	of map[Partition]Position
}

// put needs mu.
func (ps *positions) put(p Position) {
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
// is a resend, which misses nothing. It is safe for concurrent use.
func (t *Tracker) Advance(partition Partition, offset int64, now record.Time) Position {
	t.positions.mu.Lock()
	defer t.positions.mu.Unlock()
	p := t.positions.of[partition]
	if offset > p.Next {
		p.Skipped = now
	}
	p.Partition, p.Next = partition, offset+1
	t.positions.put(p)
	return p
}

// Positions lists the partitions read so far, for a journal to start afresh from.
func (t *Tracker) Positions() []Position {
	t.positions.mu.Lock()
	defer t.positions.mu.Unlock()
	return slices.Collect(maps.Values(t.positions.of))
}

// RestorePosition replays Advance. A snapshot may be older than the entry before it.
func (t *Tracker) RestorePosition(p Position) {
	t.positions.mu.Lock()
	defer t.positions.mu.Unlock()
	known := t.positions.of[p.Partition]
	p.Next, p.Skipped = max(p.Next, known.Next), max(p.Skipped, known.Skipped)
	t.positions.put(p)
}
