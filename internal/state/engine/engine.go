// Package engine connects the steps: it feeds batches to the tracker, and takes
// the tracker's verdicts through the journal and the outbox to the pipeline.
package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/gaps"
	"github.com/runfailure/runfailure/internal/state/journal"
	"github.com/runfailure/runfailure/internal/state/outbox"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

// Settings is what an engine is made of.
type Settings struct {
	// Tracker.MaxMemory is the limit for the tracker and the outbox together.
	Tracker      tracker.Settings
	MetadataKeys []string
	MaxTenants   int
	Reader       *intake.Reader
	Clock        clockwork.Clock
	Monitor      Monitor
	Next         consumer.Traces
}

// Monitor hears of what an operator would want to know. It must be safe for concurrent use.
type Monitor interface {
	Changed(ctx context.Context, changes *tracker.Changes)
	LateSpans(ctx context.Context, n int)
	UnjudgedSpans(ctx context.Context, n int)
	VerdictsRefused(err error)
	VerdictsDropped(ctx context.Context, n int, err error)
	JournalFailed(ctx context.Context, err error)
	JournalRecovered()
}

// Engine judges the runs of one pipeline.
type Engine struct {
	settings Settings
	runs     *tracker.Tracker
	gaps     *gaps.Gaps
	pending  *outbox.Outbox
	flow     *flowClock
	// journal is nil without storage.
	journal *journal.Journal
	// restoredAt is the flow clock's reading at the start.
	restoredAt time.Duration
	offline    bool
	asked      chan struct{}

	// upkeep is a lock that a waiting request can give up on. It guards the
	// tracker's upkeep, the outbox and the fields below.
	upkeep           chan struct{}
	delivery, repair retry
	deliveryRefusal  error
	entry            journal.Entry
}

const (
	// The outbox may take this part of the memory limit.
	outboxShare = 8
	maxPatience = 5 * time.Second
)

// New returns an engine that is ready for one of the Start methods.
func New(settings Settings) *Engine {
	outboxBytes := settings.Tracker.MaxMemory / outboxShare
	settings.Tracker.MaxMemory -= outboxBytes
	return &Engine{
		settings: settings,
		runs:     tracker.New(settings.Tracker),
		gaps:     gaps.New(settings.MaxTenants),
		pending:  outbox.New(outboxBytes),
		flow:     newFlowClock(settings.Clock, min(maxPatience, settings.Tracker.IdleTimeout/2)),
		upkeep:   make(chan struct{}, 1),
		asked:    make(chan struct{}, 1),
	}
}

func (e *Engine) wallTime() record.Time { return record.Time(e.settings.Clock.Now().UnixNano()) }

// StartOffline readies the engine to judge a finite input, with no memory limit.
func (e *Engine) StartOffline() { e.offline = true }

// StartEmpty readies the engine to run without storage.
func (e *Engine) StartEmpty() { e.gaps.BlindSpots.Started = e.wallTime() }

// StartFrom restores the engine from storage, and keeps its state there.
func (e *Engine) StartFrom(ctx context.Context, client storage.Client) error {
	opened, err := journal.Open(ctx, client, journal.State{Runs: e.runs, Gaps: e.gaps, Pending: e.pending}, e.wallTime())
	if err != nil {
		return fmt.Errorf("opening the journal: %w", err)
	}
	e.restoredAt = e.runs.Time()
	e.flow.Set(e.restoredAt)
	if e.journal = opened; opened.Incomplete() {
		e.settings.Monitor.JournalFailed(ctx, errDamagedJournal)
	}
	return nil
}

// Memory is the heap that the engine holds, in bytes.
func (e *Engine) Memory() int64 { return e.runs.Memory() + e.pending.Bytes() }

// OpenRuns is the number of traces that have spans not yet judged.
func (e *Engine) OpenRuns() int64 { return e.runs.Open() }

// PendingVerdicts is the number that wait for the pipeline to take them.
func (e *Engine) PendingVerdicts() int64 { return e.pending.Verdicts() }
