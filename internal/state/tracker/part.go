package tracker

import (
	"container/heap"
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// phase is where a run stands. A part has the greatest of its runs'.
type phase uint8

const (
	phaseRemnant phase = iota
	phaseEnded
	// phaseUnended has a verdict, though no span marks its end.
	phaseUnended
	phaseWaiting
	// phaseOpen has spans that no verdict covers.
	phaseOpen
	phaseGone
)

const never = time.Duration(math.MaxInt64)

// partKind is stored in the journal by its number.
type partKind uint8

const (
	// mainPart takes a trace's spans as they come.
	mainPart partKind = iota
	// filedPart holds one run's records of a trace, and takes no more.
	filedPart
)

// part is some records of one trace of one tenant.
type part struct {
	shard *shard

	// The shard's lock guards these. Each span touches them, so they lie together.
	life                   Life
	arrivals               int
	openSince, lastArrival time.Duration
	due                    time.Duration
	position               int
	size                   int64
	phase                  phase
	// urgent is set when a run may have passed max_calls_per_run.
	urgent bool
	// seenPastLimit is set once upkeep has looked at the part after max_run_duration.
	seenPastLimit bool
	relinked      bool
	contents

	key  Key
	kind partKind

	// These belong to upkeep.
	// frame is the spans above the part's runs that are in another part, or were.
	frame codec.Snapshot
	// ledgers is the encoded ledgers of the runs that have their verdict here.
	ledgers []byte
	entries []*entry
	spans   []spanName
	// keepUntil is the time before which the part's runs cannot simply be dropped.
	keepUntil time.Duration

	// unpaused is set from a review that finds no run here waiting, until the next span.
	unpaused atomic.Bool
}

// contents is a part's records, and what upkeep needs to know of them without decoding.
type contents struct {
	// lastNames is a hash of the last record's ids, which spares most spans a look at the links.
	lastNames                   uint64
	calls, plain, runIDs, turns int
	// answers counts the marks of checkpoints.
	answers int
	// These hint at which timer can close a run.
	hasRoot, mayClose, mayPause bool
	// shared is set when several runs may be in the trace, each with a timer of its own.
	shared bool
	links  []link
	log    codec.Log
}

// runs is about how many runs the records are of. Limits that hold for each run are multiplied by it.
func (c *contents) runs() int { return max(1, c.runIDs+c.turns) }

// Heap that a part, a link and a filed span take, with their entries in maps and queues at the worst load of each.
const (
	partOverhead = int(unsafe.Sizeof(part{})) + 160
	linkOverhead = int(unsafe.Sizeof(link{})+unsafe.Sizeof(entry{})) + 96
	spanOverhead = 48
)

// A review decodes all of a part, into many times the heap that it takes at rest.
// One at a time may take this part of the memory limit; a larger one is charged for the rest.
const (
	decodedShare      = 8
	decodedRecordSize = int64(unsafe.Sizeof(record.Record{})) + 200
)

func (s *shard) create(ref Ref, kind partKind, now time.Duration) *part {
	p := &part{key: ref.Key, shard: s, life: ref.Life, kind: kind, phase: phaseOpen, openSince: now, lastArrival: now, due: never}
	at := ref.slot()
	if kind == filedPart {
		s.filings[at]++
	} else {
		s.mains[at] = p
	}
	p.shared = s.filings[at] > 0
	heap.Push(&s.queue, p)
	s.count.Add(1)
	s.open.Add(1)
	p.resize()
	return p
}

func (p *part) remove() {
	s, at := p.shard, p.key.slot()
	if p.kind == mainPart {
		delete(s.mains, at)
	} else if s.filings[at]--; s.filings[at] == 0 {
		delete(s.filings, at)
	}
	heap.Remove(&s.queue, p.position)
	p.setPhase(phaseGone)
	s.count.Add(-1)
	s.bytes.Add(-p.size)
}

func (p *part) ref() Ref { return Ref{p.key, p.life} }

func (p *part) setPhase(next phase) {
	if p.phase == phaseOpen {
		p.shard.open.Add(-1)
	}
	if p.phase = next; next == phaseOpen {
		p.shard.open.Add(1)
	}
}

func (p *part) reopen(now time.Duration) {
	p.arrivals++
	p.lastArrival = max(p.lastArrival, now)
	if p.phase == phaseOpen {
		return
	}
	// Time spent waiting for a person does not count towards max_run_duration.
	if p.phase != phaseUnended {
		p.openSince, p.seenPastLimit = now, false
	}
	p.unpaused.Store(false)
	p.setPhase(phaseOpen)
}

func (p *part) resize() {
	size := int64(partOverhead + len(p.key.Tenant) + p.log.Size() + p.frame.Size() + cap(p.ledgers) +
		linkOverhead*len(p.links) + spanOverhead*len(p.spans))
	size += decodedRecordSize * max(0, int64(p.log.Len())-p.shard.freeRecords)
	if size != p.size {
		p.shard.bytes.Add(size - p.size)
		p.size = size
	}
}

func (p *part) schedule(due time.Duration) {
	p.due, p.shard.queue[p.position].due = due, due
	heap.Fix(&p.shard.queue, p.position)
}

// put adds a record that the part does not have.
func (p *part) put(r *record.Record) {
	links, logSize := len(p.links), p.log.Size()
	if countsAsCall(r) {
		p.calls++
	} else if isInner(r) {
		p.plain++
	}
	if r.Answered != vocab.VerdictNone {
		p.answers++
	}
	if r.Turn.Part == record.PartWhole {
		p.turns++
	}
	p.hasRoot = p.hasRoot || r.Parent.IsZero()
	p.mayClose = p.mayClose || r.Kind == record.KindAgent || r.HasRemoteParent()
	p.linkNames(r)
	p.shared = p.shared || p.runIDs > 1 || p.turns > 0
	p.log.Add(r)
	// Resizing reads fields that are cold in the CPU's cache.
	if len(p.links) != links || p.log.Size() != logSize || int64(p.log.Len()) > p.shard.freeRecords {
		p.resize()
	}
}

func (p *part) linkNames(r *record.Record) {
	if names := xxh3.HashStringSeed(r.Conversation, xxh3.HashString(r.RunID)); names != p.lastNames {
		p.lastNames = names
		if r.RunID != "" && p.link(runLink(r.RunID)) {
			p.runIDs++
		}
		if r.Conversation != "" {
			p.link(conversationLink(r.Conversation))
		}
	}
	if r.InSession && r.Conversation != "" {
		p.link(namedLink(linkSession, r.Conversation))
	}
	if !r.Caller.IsZero() {
		p.link(traceLink(r.Caller))
	}
	if !p.mayPause && mayPause(r) {
		p.mayPause = true
		for _, l := range p.links {
			p.linkPause(l)
		}
	}
}

func mayPause(r *record.Record) bool {
	for i := range r.Answers {
		if r.Answers[i].Outcome == vocab.OutcomeWaiting {
			return true
		}
	}
	return r.Result.Outcome == vocab.OutcomeWaiting || r.Interaction.State != vocab.InteractionNone
}
