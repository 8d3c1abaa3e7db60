// Package tracker keeps records by tenant and trace, and decides when a run is
// judged, judged again and forgotten.
//
// Keep and Tracked are the path of a span. They are safe for concurrent use and
// lock one shard. All other methods are upkeep: one goroutine at a time.
package tracker

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// Settings is the user's timers and limits.
type Settings struct {
	Grace, OrphanGrace, IdleTimeout        time.Duration
	LateWindow, WaitWindow, MaxRunDuration time.Duration
	MaxCallsPerRun                         int
	MaxTenants                             int
	// MaxMemory is in bytes.
	MaxMemory int64
	Judge     judge.Settings
	// DateAtEnd says whether the verdict on a run of some length takes the time of its end. Nil means never.
	DateAtEnd func(time.Duration) bool
}

// Key names a trace.
type Key struct {
	Tenant tenant.ID
	Trace  vocab.TraceID
}

// slot is a Key in a form that is small and quick to hash: the trace id, masked by the tenant.
type slot [2]uint64

// The seeds are random, so that no tenant can aim at another's slots.
var tenantSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func (k Key) slot() slot {
	s := slot{binary.LittleEndian.Uint64(k.Trace[:8]), binary.BigEndian.Uint64(k.Trace[8:])}
	if k.Tenant != "" {
		s[0] ^= maphash.String(tenantSeeds[0], string(k.Tenant))
		s[1] ^= maphash.String(tenantSeeds[1], string(k.Tenant))
	}
	return s
}

// Life tells apart the times that one trace is tracked, evicted and tracked
// again. Later ones are greater.
type Life uint64

// Tracker holds the state of all runs. Its times are readings of one clock that
// starts at zero.
type Tracker struct {
	settings  Settings
	shards    [shardCount]shard
	lives     atomic.Uint64
	tenants   tenantSet
	positions positions

	// These belong to upkeep.
	links     map[link][]*trace
	forgotten forgotten
	// endedEarly stands in for ended runs that were evicted within their late_window.
	endedEarly     forgotten
	lostEndedEarly lostFilter
	blindSpots     BlindSpots
	scratch        []record.Record
	coder          codec.Coder
}

const (
	shardBits  = 5
	shardCount = 1 << shardBits
)

type shard struct {
	mu     sync.Mutex
	traces map[slot]*trace
	queue  dueQueue
	// relinked lists the traces with links that upkeep has not indexed.
	relinked []*trace
	// freeRecords is how many a trace may have before it is charged for its hearing.
	freeRecords int64
	// These are written under mu, and read without it.
	bytes, count, open atomic.Int64

	_ [24]byte // a cache line of its own
}

// New returns an empty Tracker.
func New(settings Settings) *Tracker {
	t := &Tracker{settings: settings, links: map[link][]*trace{}}
	t.positions.of = map[Partition]Position{}
	for i := range t.shards {
		t.shards[i].traces = map[slot]*trace{}
		t.shards[i].freeRecords = max(maxScratch, settings.MaxMemory/hearingShare/heardRecordSize)
	}
	return t
}

func (t *Tracker) shardOf(id vocab.TraceID) *shard {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := (binary.LittleEndian.Uint64(id[:8]) ^ binary.BigEndian.Uint64(id[8:])) * goldenRatio
	return &t.shards[mixed>>(64-shardBits)]
}

// Tracked reports whether a trace has state.
func (t *Tracker) Tracked(key Key) bool { return t.find(key) != nil }

func (t *Tracker) find(key Key) *trace {
	s := t.shardOf(key.Trace)
	if s.count.Load() == 0 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.traces[key.slot()]
}

// Keep adds a record to its trace, unless it is a resend. It reports whether
// the record is new to a trace that had been judged.
func (t *Tracker) Keep(owner tenant.ID, r *record.Record, now time.Duration) (life Life, late bool) {
	s := t.shardOf(r.Trace)
	s.mu.Lock()
	defer s.mu.Unlock()
	tr := s.traces[Key{owner, r.Trace}.slot()]
	if tr == nil {
		tr = s.create(Key{owner, r.Trace}, Life(t.lives.Add(1)), now)
	}
	return tr.life, t.add(tr, r, now)
}

// spansPerCall is how many spans one call may have, as a wrapper, a client and a server.
const spansPerCall = 3

// maxPlainSpans bounds the HTTP, database and other inner spans that one trace
// keeps. They give only ancestry, and a call also belongs to the span it starts within.
const maxPlainSpans = 100_000

func (t *Tracker) add(tr *trace, r *record.Record, now time.Duration) (late bool) {
	if tr.log.Has(r) {
		return false
	}
	late = tr.phase != phaseOpen
	tr.reopen(now)
	tr.note(r)
	if r.Kind == record.KindLLM || r.Kind == record.KindTool {
		// Only a hearing can tell how many calls these spans are, and whose.
		if tr.calls++; tr.calls > 1 && (tr.calls-1)%t.settings.MaxCallsPerRun == 0 && !tr.overLimit {
			tr.urgent = true
		}
		// Other spans are still kept, as they may show how the run ended.
		tr.overLimit = tr.overLimit || tr.calls > spansPerCall*t.settings.MaxCallsPerRun*max(1, tr.runIDs)
		if tr.overLimit {
			tr.schedule(min(tr.due, t.earliestClosure(tr)))
			return late
		}
	}
	if r.Kind == record.KindPlain && !r.Parent.IsZero() && !r.HasRemoteParent() {
		if tr.plain++; tr.plain > maxPlainSpans {
			tr.schedule(min(tr.due, t.earliestClosure(tr)))
			return late
		}
	}
	r.Arrived = now
	tr.log.Add(r)
	tr.resize()
	if due := t.earliestClosure(tr); late || due < tr.due {
		tr.schedule(due)
	}
	return late
}

// Memory is the heap that the tracker holds, in bytes.
func (t *Tracker) Memory() int64 {
	bytes := t.forgotten.bytes.Load() + t.endedEarly.bytes.Load()
	for i := range t.shards {
		bytes += t.shards[i].bytes.Load()
	}
	return bytes
}

// Open is the number of traces that have spans not yet judged.
func (t *Tracker) Open() int64 {
	var open int64
	for i := range t.shards {
		open += t.shards[i].open.Load()
	}
	return open
}

// all lists the traces, calling visit on each with its shard locked.
func (t *Tracker) all(visit func(*trace)) {
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		for _, entry := range s.queue {
			visit(entry.trace)
		}
		s.mu.Unlock()
	}
}
