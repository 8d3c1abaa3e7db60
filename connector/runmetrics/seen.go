package runmetrics

import (
	"hash/maphash"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// rememberedVerdicts is how many other verdicts may come between two copies of
// one. It is a count and not a time, so that no outage is too long for a retry.
const rememberedVerdicts = 200_000

type verdictID struct {
	tenant string
	trace  pcommon.TraceID
	span   pcommon.SpanID
}

// seenSet remembers at least the last size ids, and at most twice as many. It
// keeps two generations of hashes, which unlike an LRU list have no pointers
// for the garbage collector to follow.
type seenSet struct {
	size          int
	seed          maphash.Seed
	recent, older map[uint64]struct{}
}

func newSeenSet(size int) *seenSet {
	return &seenSet{size: size, seed: maphash.MakeSeed(), recent: map[uint64]struct{}{}}
}

// add reports whether id is new. Adding it again renews it, so a verdict that
// is being retried is never forgotten.
func (s *seenSet) add(id verdictID) bool {
	hash := maphash.Comparable(s.seed, id)
	if _, ok := s.recent[hash]; ok {
		return false
	}
	_, known := s.older[hash]
	if len(s.recent) >= s.size {
		s.older, s.recent = s.recent, map[uint64]struct{}{}
	}
	s.recent[hash] = struct{}{}
	return !known
}
