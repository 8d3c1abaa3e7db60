package tracker

import (
	"container/heap"
	"math"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// phase is where a trace stands. Where its runs differ, the greatest holds.
type phase uint8

const (
	phaseEnded phase = iota
	// phaseUnended has a verdict, though no span marks its end.
	phaseUnended
	phaseWaiting
	// phaseTombstone has lost its records to the memory limit.
	phaseTombstone
	// phaseOpen has spans that no verdict covers.
	phaseOpen
	phaseGone
)

const never = time.Duration(math.MaxInt64)

// trace is all that is kept about one trace of one tenant.
type trace struct {
	shard *shard

	// The shard's lock guards these. Each span touches them, so they lie together.
	life Life
	// lastNames is a hash of the last record's ids, which spares most spans a look at the links.
	lastNames uint64
	// arrivals counts calls past the limit too, which the log does not.
	arrivals, calls, plain, runIDs int
	openSince, lastArrival         time.Duration
	due                            time.Duration
	position                       int
	size                           int64
	phase                          phase
	// These hint at which timer can close the trace, without assembling it.
	hasRoot, mayClose, mayPause bool
	// urgent is set when a run may have passed max_calls_per_run, and overLimit once calls are dropped.
	urgent, overLimit bool
	// heardPastLimit is set once upkeep has looked at the trace after max_run_duration.
	heardPastLimit bool
	relinked       bool
	links          []link
	log            codec.Log

	key Key

	// These belong to upkeep.
	lost bool
	// suspect is set when a damaged journal may have held spans later than the verdict.
	suspect bool
	// ledgers is the encoded ledgers of the runs that have their verdict in this trace.
	ledgers []byte
	// awaited names the tools that a tombstone was waiting to call.
	awaited  []record.Hash
	indexed  int
	judgedAt time.Duration
}

// Heap that a trace and a link take beyond their own structs: their entries in
// maps and queues, at the worst load of each.
const (
	traceOverhead = int(unsafe.Sizeof(trace{})) + 160
	linkOverhead  = int(unsafe.Sizeof(link{})) + 160
)

// A hearing decodes all of a trace, into many times the heap that it takes at rest.
// One at a time may take this part of the memory limit; a larger trace is charged for the rest.
const (
	hearingShare    = 8
	heardRecordSize = int64(unsafe.Sizeof(record.Record{})) + 200
)

func (s *shard) create(key Key, life Life, now time.Duration) *trace {
	tr := &trace{key: key, shard: s, life: life, phase: phaseOpen, openSince: now, due: never}
	s.traces[key.slot()] = tr
	heap.Push(&s.queue, tr)
	s.count.Add(1)
	s.open.Add(1)
	tr.resize()
	return tr
}

func (tr *trace) remove() {
	s := tr.shard
	delete(s.traces, tr.key.slot())
	heap.Remove(&s.queue, tr.position)
	tr.setPhase(phaseGone)
	s.count.Add(-1)
	s.bytes.Add(-tr.size)
}

func (tr *trace) setPhase(next phase) {
	if tr.phase == phaseOpen {
		tr.shard.open.Add(-1)
	}
	if tr.phase = next; next == phaseOpen {
		tr.shard.open.Add(1)
	}
}

func (tr *trace) reopen(now time.Duration) {
	tr.arrivals++
	tr.lastArrival = max(tr.lastArrival, now)
	if tr.phase == phaseOpen {
		return
	}
	// Time spent waiting for a person does not count towards max_run_duration.
	if tr.phase != phaseUnended {
		tr.openSince, tr.heardPastLimit = now, false
	}
	tr.setPhase(phaseOpen)
}

func (tr *trace) resize() {
	size := int64(traceOverhead + len(tr.key.Tenant) + tr.log.Size() + linkOverhead*len(tr.links) + cap(tr.ledgers) + 8*cap(tr.awaited))
	size += heardRecordSize * max(0, int64(tr.log.Len())-tr.shard.freeRecords)
	if size != tr.size {
		tr.shard.bytes.Add(size - tr.size)
		tr.size = size
	}
}

func (tr *trace) schedule(due time.Duration) {
	tr.due, tr.shard.queue[tr.position].due = due, due
	heap.Fix(&tr.shard.queue, tr.position)
}

// note takes from a record what upkeep needs to know without decoding it.
func (tr *trace) note(r *record.Record) {
	tr.hasRoot = tr.hasRoot || r.Parent.IsZero()
	tr.mayClose = tr.mayClose || r.Kind == record.KindAgent || r.HasRemoteParent()
	if names := xxh3.HashStringSeed(r.Conversation, xxh3.HashString(r.RunID)); names != tr.lastNames {
		tr.lastNames = names
		if r.RunID != "" {
			tr.link(runLink(tr.key.Tenant, r.RunID))
		}
		if r.Conversation != "" {
			tr.link(conversationLink(tr.key.Tenant, r.Conversation))
		}
	}
	if r.InSession && r.Conversation != "" {
		tr.link(runLink(tr.key.Tenant, "session "+r.Conversation))
	}
	if !r.Caller.IsZero() {
		tr.link(link{tr.key.Tenant, r.Caller, linkRun})
	}
	if !tr.mayPause && mayPause(r) {
		tr.mayPause = true
		for _, l := range tr.links {
			tr.linkPause(l)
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

// isSplit reports whether several runs share the trace, so that each needs its own timer.
func (tr *trace) isSplit() bool { return tr.runIDs > 1 }
