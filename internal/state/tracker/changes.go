package tracker

import (
	"iter"
	"sync"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/forgotten"
	"github.com/runfailure/runfailure/internal/wire"
)

// Changes is a piece of upkeep's work. A journal must store it whole or not at all.
// Its memory is reused for the next piece.
type Changes struct {
	Verdicts  []wire.Verdict
	States    []State
	Forgotten []Ref
	Marks     []forgotten.Mark
	// Kept are the records that upkeep has added to main parts.
	Kept      []KeptRecord
	Evictions []Eviction
}

// KeptRecord is a record with the part that has it.
type KeptRecord struct {
	Ref
	Record record.Record
}

var pieces = sync.Pool{New: func() any { return &Changes{} }}

func (c *Changes) reset() {
	clear(c.Verdicts)
	clear(c.States)
	*c = Changes{Verdicts: c.Verdicts[:0], States: c.States[:0]}
}

// A piece has to be small beside the memory limit.
const (
	maxPieceBytes = 512 << 10
	pieceShare    = 32
	partsPerPiece = 4096
)

// inPieces calls work on each item, and yields the changes as they add up.
func inPieces[T any](t *Tracker, items iter.Seq[T], work func(T, *Changes)) iter.Seq[*Changes] {
	return func(yield func(*Changes) bool) {
		limit := int(min(maxPieceBytes, t.settings.MaxMemory/pieceShare))
		changes, size := pieces.Get().(*Changes), 0
		defer pieces.Put(changes)
		defer changes.reset()
		for item := range items {
			earlier := len(changes.Verdicts)
			work(item, changes)
			for i := earlier; i < len(changes.Verdicts); i++ {
				size += changes.Verdicts[i].Size()
			}
			if size >= limit || len(changes.States)+len(changes.Forgotten) >= partsPerPiece {
				if !yield(changes) {
					return
				}
				changes.reset()
				size = 0
			}
		}
		if len(changes.Verdicts)+len(changes.States)+len(changes.Forgotten) > 0 {
			yield(changes)
		}
	}
}
