// Package forgotten remembers, in a fixed amount of memory, the runs that there was no room for. It can
// only err by taking a whole run for the remainder of a lost one, which makes its verdict unknown.
package forgotten

import (
	"encoding/binary"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Mark is a name by which the remainder of a run would be known.
type Mark struct {
	Name record.Hash
	// Until is when the last of what was forgotten ended, on the producer's clock.
	Until record.Time
}

// Code writes or reads the mark.
func (m *Mark) Code(c *codec.Coder) {
	codec.Word(c, &m.Name)
	codec.Number(c, &m.Until)
}

// Set holds each mark for one to two lifetimes. Only Bytes is safe for concurrent use.
type Set struct {
	filterBytes      int64
	lifetime, turned time.Duration
	newer, older     *bloom.BloomFilter
	until            record.Time
	bytes            atomic.Int64
}

const filterHashes = 6

// New returns an empty set, which takes no memory until its first mark and at most twice filterBytes.
func New(filterBytes int64, lifetime time.Duration) *Set {
	return &Set{filterBytes: filterBytes, lifetime: lifetime}
}

func key(name record.Hash) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(name)) }

// Add remembers a mark.
func (s *Set) Add(m Mark) {
	if s.newer == nil {
		s.hold(bloom.From(make([]uint64, max(1, s.filterBytes/8)), filterHashes), s.older)
	}
	s.newer.Add(key(m.Name))
	s.until = max(s.until, m.Until)
}

// MayHave reports whether a name may have been marked.
func (s *Set) MayHave(name record.Hash) bool {
	return s.newer != nil && s.newer.Test(key(name)) || s.older != nil && s.older.Test(key(name))
}

// Until is the latest of any mark's.
func (s *Set) Until() record.Time { return s.until }

// Bytes is the heap that the set holds.
func (s *Set) Bytes() int64 { return s.bytes.Load() }

// Age drops the marks whose time is up.
func (s *Set) Age(now time.Duration) {
	if now-s.turned >= s.lifetime {
		s.hold(nil, s.newer)
		s.turned = now
	}
}

func (s *Set) hold(newer, older *bloom.BloomFilter) {
	s.newer, s.older = newer, older
	var bits uint
	for _, filter := range []*bloom.BloomFilter{newer, older} {
		if filter != nil {
			bits += filter.Cap()
		}
	}
	s.bytes.Store(int64(bits / 8))
}

// Write stores the whole set.
func (s *Set) Write(c *codec.Coder) {
	codec.Number(c, &s.until)
	codec.Number(c, &s.turned)
	for _, filter := range []*bloom.BloomFilter{s.newer, s.older} {
		var words []uint64
		if filter != nil {
			words = filter.BitSet().Words()
		}
		for i := range codec.List(c, &words) {
			codec.Number(c, &words[i])
		}
	}
}

// Read replaces the set with one that was written. Its filters keep their size until they age out.
func (s *Set) Read(c *codec.Coder) {
	codec.Number(c, &s.until)
	codec.Number(c, &s.turned)
	var filters [2]*bloom.BloomFilter
	for i := range filters {
		var words []uint64
		for j := range codec.List(c, &words) {
			codec.Number(c, &words[j])
		}
		if len(words) > 0 {
			filters[i] = bloom.From(words, filterHashes)
		}
	}
	if c.Err() == nil {
		s.hold(filters[0], filters[1])
	}
}
