// Package seen tells a verdict span that arrives again from a new one.
package seen

import (
	"hash/maphash"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Remembered is how many other verdicts may come between two copies of
// one. It is a count and not a time, so that no outage is too long for a retry.
const Remembered = 200_000

// Verdict names a verdict span.
type Verdict struct {
	Tenant string
	Trace  pcommon.TraceID
	Span   pcommon.SpanID
}

// Set remembers at least the last size verdicts, and at most twice as many. It
// keeps two generations of hashes, which unlike an LRU list have no pointers
// for the garbage collector to follow. It is not safe for concurrent use.
type Set struct {
	size          int
	seed          maphash.Seed
	recent, older map[uint64]struct{}
}

// NewSet returns an empty set.
func NewSet(size int) *Set {
	return &Set{size: size, seed: maphash.MakeSeed(), recent: map[uint64]struct{}{}}
}

// Has reports whether the verdict was added. Asking renews it, so a verdict
// that is being retried is never forgotten.
func (s *Set) Has(verdict Verdict) bool {
	hash := maphash.Comparable(s.seed, verdict)
	if _, ok := s.recent[hash]; ok {
		return true
	}
	_, ok := s.older[hash]
	if ok {
		s.Add(verdict)
	}
	return ok
}

// Add remembers a verdict.
func (s *Set) Add(verdict Verdict) {
	if len(s.recent) >= s.size {
		s.older, s.recent = s.recent, map[uint64]struct{}{}
	}
	s.recent[maphash.Comparable(s.seed, verdict)] = struct{}{}
}
