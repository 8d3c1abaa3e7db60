package tracker

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// question is a checkpoint that waits for its answer.
type question struct {
	record.Question
	owner tenant.ID
	// tried is how its places stood at the last try, or zero before the first.
	tried uint64
}

type questions struct {
	mu      sync.Mutex
	waiting []*question
	count   atomic.Int64
}

const (
	// MaxQuestions is how many checkpoints may wait at once in a live collector.
	MaxQuestions = 4096
	// A round makes only so many reviews, so that verdicts are not kept waiting.
	reviewsPerRound = 64
)

// Ask queues a checkpoint for Answer.
func (t *Tracker) Ask(owner tenant.ID, q record.Question, now time.Duration) {
	// A record's arrival is kept to the millisecond.
	q.Span.Arrived = now.Truncate(time.Millisecond)
	t.questions.put(&question{Question: q, owner: owner})
}

// Questions is the number of checkpoints that wait for an answer. It is safe for concurrent use.
func (t *Tracker) Questions() int64 { return t.questions.count.Load() }

func (qs *questions) put(more ...*question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.waiting = append(qs.waiting, more...)
	qs.count.Store(int64(len(qs.waiting)))
}

func (qs *questions) take() []*question {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	taken := qs.waiting
	qs.waiting = nil
	return taken
}

// Answer answers some of the checkpoints whose calls have all come, or that have waited for them for a grace.
func (t *Tracker) Answer(now time.Duration) iter.Seq[*Changes] { return t.answerAll(now, false) }

// AnswerAll answers every checkpoint, as nothing more will come.
func (t *Tracker) AnswerAll(now time.Duration) iter.Seq[*Changes] { return t.answerAll(now, true) }

func (t *Tracker) answerAll(now time.Duration, last bool) iter.Seq[*Changes] {
	var unanswered []*question
	a := round{Tracker: t, now: now}
	each := func(yield func(*question) bool) {
		t.indexLinks()
		waiting := t.questions.take()
		for len(waiting) > 0 && (last || a.reviews < reviewsPerRound) {
			q := waiting[0]
			if waiting = waiting[1:]; !yield(q) {
				break
			}
		}
		t.questions.put(slices.Concat(waiting, unanswered)...)
	}
	return inPieces(t, each, func(q *question, changes *Changes) {
		patient := !last && now < q.Span.Arrived+t.settings.Grace
		places := t.placesOf(q)
		if stamp := stampOf(places); patient && stamp == q.tried || !a.answer(q, places, patient, changes) {
			q.tried, unanswered = stamp, append(unanswered, q)
		}
	})
}

// stampOf grows with each span that comes to the parts, and with each new part.
func stampOf(places [][]*part) uint64 {
	stamp := uint64(1)
	for _, p := range slices.Concat(places...) {
		p.shard.mu.Lock()
		stamp += uint64(p.life)<<32 + uint64(p.arrivals)
		p.shard.mu.Unlock()
	}
	return stamp
}
