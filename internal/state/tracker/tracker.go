// Package tracker keeps records, and decides when a run is judged, judged again and forgotten.
//
// Records are kept in parts. A span goes to the main part of its trace. Upkeep gathers the
// parts that may share a run, assembles and judges their runs, and then repacks them: a run
// that shares its trace is filed in parts of its own, and one whose time is up is
// dropped, or reduced to a remnant. So no run costs more for the runs around it.
//
// Keep, Tracked and Ask are the path of a span. They are safe for concurrent use and
// lock one shard. All other methods are upkeep: one goroutine at a time.
package tracker

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/forgotten"
)

// Settings is the user's timers and limits.
type Settings struct {
	Grace, OrphanGrace, IdleTimeout        time.Duration
	LateWindow, WaitWindow, MaxRunDuration time.Duration
	MaxCallsPerRun                         int
	// MaxMemory is in bytes.
	MaxMemory int64
	Judge     judge.Settings
	// Rules are those by which spans are read now.
	Rules record.Rules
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

// Life names a part in the journal. A part that is repacked gets a new one, and later ones are greater.
type Life uint64

// Tracker holds the state of all runs. Its times are readings of one clock that
// starts at zero, and goes on from its last stored reading after a restart.
type Tracker struct {
	settings  Settings
	shards    [shardCount]shard
	lives     atomic.Uint64
	questions questions

	// These belong to upkeep.
	index     index
	forgotten *forgotten.Set
	scratch   []record.Record
	workspace assemble.Workspace
	coder     codec.Coder
	// latest is the last time that upkeep was given, and restoredAt what it was at the start.
	latest, restoredAt time.Duration
}

const (
	// Multiplying by spread mixes a number's bits.
	spread     = 0x9e3779b97f4a7c15
	shardBits  = 5
	shardCount = 1 << shardBits
	// Each of the two filters of forgotten runs takes this part of the memory limit.
	filterShare = 32
)

type shard struct {
	mu    sync.Mutex
	mains map[slot]*part
	// filings counts each trace's filed parts.
	filings map[slot]int
	queue   dueQueue
	// relinked lists the parts with links that upkeep has not indexed.
	relinked []*part
	// freeRecords is how many a part may have before it is charged for being decoded.
	freeRecords int64
	// These are written under mu, and read without it.
	bytes, count, open atomic.Int64

	_ [16]byte // a cache line of its own
}

// New returns an empty Tracker.
func New(settings Settings) *Tracker {
	t := &Tracker{
		settings: settings, index: newIndex(),
		forgotten: forgotten.New(settings.MaxMemory/filterShare, max(settings.MaxRunDuration, settings.WaitWindow)),
	}
	for i := range t.shards {
		t.shards[i].mains, t.shards[i].filings = map[slot]*part{}, map[slot]int{}
		t.shards[i].freeRecords = max(maxScratch, settings.MaxMemory/decodedShare/decodedRecordSize)
	}
	return t
}

func (t *Tracker) shardOf(id vocab.TraceID) *shard {
	mixed := (binary.LittleEndian.Uint64(id[:8]) ^ binary.BigEndian.Uint64(id[8:])) * spread
	return &t.shards[mixed>>(64-shardBits)]
}

func (t *Tracker) nextLife() Life { return Life(t.lives.Add(1)) }

// Tracked reports whether a trace has state.
func (t *Tracker) Tracked(key Key) bool {
	main, filings := t.find(key)
	return main != nil || filings > 0
}

func (t *Tracker) find(key Key) (main *part, filings int) {
	s := t.shardOf(key.Trace)
	if s.count.Load() == 0 {
		return nil, 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	at := key.slot()
	return s.mains[at], s.filings[at]
}

// Keep adds a record to its trace, unless it is a resend. It reports whether
// the record is new to a trace that had been judged.
func (t *Tracker) Keep(owner tenant.ID, r *record.Record, now time.Duration) (life Life, late bool) {
	key, s := Key{owner, r.Trace}, t.shardOf(r.Trace)
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.mains[key.slot()]
	if p == nil {
		p = s.create(Ref{key, t.nextLife()}, mainPart, now)
	}
	return p.life, t.add(p, r, now)
}

// spansPerCall is how many spans one call may have, as a wrapper, a client and a server.
const spansPerCall = 3

// maxPlainSpans bounds the HTTP, database and other inner spans that one part
// keeps. They give only ancestry, and a call also belongs to the span it starts within.
const maxPlainSpans = 100_000

func (t *Tracker) add(p *part, r *record.Record, now time.Duration) (late bool) {
	if p.log.Has(r) {
		return false
	}
	if countsAsCall(r) && p.calls >= spansPerCall*t.settings.MaxCallsPerRun*p.runs() {
		if r = droppedCall(r); p.log.Has(r) {
			return false
		}
	}
	late = p.phase != phaseOpen
	p.reopen(now)
	if !isInner(r) || p.plain < maxPlainSpans {
		r.Arrived = now
		p.put(r)
	}
	// Only a review can tell how many calls these spans are, and whose.
	p.urgent = p.urgent || countsAsCall(r) && p.calls > 1 && (p.calls-1)%t.settings.MaxCallsPerRun == 0
	if due := t.earliestClosure(p); late || due < p.due {
		p.schedule(due)
	}
	return late
}

func countsAsCall(r *record.Record) bool {
	return r.Kind == record.KindLLM || r.Kind == record.KindTool
}

func isInner(r *record.Record) bool {
	return r.Kind == record.KindPlain && !r.Parent.IsZero() && !r.HasRemoteParent() && r.Loss != vocab.LossCalls && r.Answered == vocab.VerdictNone
}

// isEvidence holds for a record that can bear on a verdict by more than its place in the trace.
func isEvidence(r *record.Record) bool {
	return r.Kind != record.KindPlain || r.Loss == vocab.LossCalls
}

// droppedCall is what stays of a call past the limit: enough to tell which run lost it.
func droppedCall(r *record.Record) *record.Record {
	return &record.Record{Trace: r.Trace, ID: r.ID, Parent: r.Parent, Start: r.Start, End: r.End, RunID: r.RunID, Loss: vocab.LossCalls}
}

// Memory is the heap that the tracker holds, in bytes.
func (t *Tracker) Memory() int64 {
	bytes := t.forgotten.Bytes()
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

// Tenants is the set of those that have state.
func (t *Tracker) Tenants() map[tenant.ID]bool {
	tenants := map[tenant.ID]bool{}
	t.all(func(p *part) { tenants[p.key.Tenant] = true })
	return tenants
}

// all calls visit on each part, with its shard locked.
func (t *Tracker) all(visit func(*part)) {
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		for _, entry := range s.queue {
			visit(entry.part)
		}
		s.mu.Unlock()
	}
}
