package tracker

import (
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/runfailure/runfailure/internal/model/record"
)

// forgotten remembers the links of traces that there was no room for, in
// Bloom filters of a fixed size. They can only err by taking a whole run for the
// remainder of a lost one, which makes its verdict unknown.
type forgotten struct {
	// A link is in the newer filter, and then in the older, for one lifetime each.
	newer, older *bloom.BloomFilter
	turned       time.Duration
	bytes        atomic.Int64
}

const (
	// Each filter takes this part of the memory limit.
	filterShare  = 32
	filterHashes = 6
)

func (l link) bytes() []byte {
	return append(append([]byte{byte(l.kind)}, l.id[:]...), l.tenant...)
}

func (f *forgotten) add(l link, maxMemory int64) {
	if f.newer == nil {
		f.newer = bloom.New(uint(8*maxMemory/filterShare), filterHashes)
		f.bytes.Add(int64(f.newer.Cap() / 8))
	}
	f.newer.Add(l.bytes())
}

func (f *forgotten) mayHave(l link) bool {
	return f.newer != nil && f.newer.Test(l.bytes()) || f.older != nil && f.older.Test(l.bytes())
}

func (f *forgotten) age(now, lifetime time.Duration) {
	if now-f.turned < lifetime {
		return
	}
	if f.older != nil {
		f.bytes.Add(-int64(f.older.Cap() / 8))
	}
	f.older, f.newer, f.turned = f.newer, nil, now
}

// Overflowed reports whether tombstones have run out lately. The filters that
// stand in for them do not outlast a restart.
func (t *Tracker) Overflowed() bool { return t.forgotten.bytes.Load() > 0 }

// EvictedEnded reports whether ended runs have lately been evicted within their late_window.
func (t *Tracker) EvictedEnded() bool { return t.endedEarly.bytes.Load() > 0 }

// lostFilter marks the restart that lost a filter. It is zero if none did.
type lostFilter struct {
	at           record.Time
	lastRestored Life
}

// RestoreEvictedEnded notes, once a journal has been replayed, that EvictedEnded held when it was last written.
func (t *Tracker) RestoreEvictedEnded(now record.Time) {
	t.lostEndedEarly = lostFilter{at: now, lastRestored: Life(t.lives.Load())}
}
