package engine_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/state/tracker"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

const (
	grace       = 5 * time.Second
	orphanGrace = 30 * time.Second
	idleTimeout = 15 * time.Minute
	lateWindow  = 2 * time.Minute
	waitWindow  = 72 * time.Hour
	maxDuration = 24 * time.Hour
	tenantKey   = "x-tenant"
)

var rigStart = agenttest.Past.Add(1000 * time.Hour)

type settings struct {
	tracker.Settings
	MaxTenants int
}

// rig is an engine on a fake clock, with the end of its pipeline.
type rig struct {
	*engine.Engine
	t        testing.TB
	clock    *clockwork.FakeClock
	settings settings
	reading  intake.Settings

	// downstream may refuse a batch, or take its time over it.
	downstream func(ptrace.Traces) error
	// discard keeps the rig's own work out of a measurement.
	discard  bool
	verdicts []verdict
	answers  []report.Checkpoint
	taken    int

	journalErrors, dropped, unjudged int
	evictions                        map[tracker.Eviction]int
}

type verdict struct {
	report.Report
	span   ptrace.Span
	sentAs tenant.ID
}

// newRig returns a rig whose engine is yet to be started.
func newRig(tb testing.TB, changes ...func(*settings)) *rig {
	tb.Helper()
	r := &rig{
		t: tb, clock: clockwork.NewFakeClockAt(rigStart), evictions: map[tracker.Eviction]int{},
		settings: settings{MaxTenants: 10, Settings: tracker.Settings{
			Grace: grace, OrphanGrace: orphanGrace, IdleTimeout: idleTimeout,
			LateWindow: lateWindow, WaitWindow: waitWindow, MaxRunDuration: maxDuration,
			MaxCallsPerRun: 100_000, MaxMemory: 256 << 20, Judge: judge.Settings{MaxEvidence: 20},
		}},
	}
	for _, change := range changes {
		change(&r.settings)
	}
	r.replaceEngine()
	return r
}

func startRig(tb testing.TB, changes ...func(*settings)) *rig {
	tb.Helper()
	r := newRig(tb, changes...)
	r.StartEmpty()
	return r
}

// replaceEngine abandons the engine, as a crash would.
func (r *rig) replaceEngine() {
	reader, err := intake.New(r.reading, componenttest.NewNopTelemetrySettings())
	require.NoError(r.t, err)
	next, err := consumer.NewTraces(r.receive)
	require.NoError(r.t, err)
	r.Engine = engine.New(engine.Settings{
		Tracker: r.settings.Settings, MaxTenants: r.settings.MaxTenants, MetadataKeys: []string{tenantKey}, Reader: reader, Clock: r.clock, Monitor: r, Next: next,
	})
}

func (r *rig) receive(ctx context.Context, traces ptrace.Traces) error {
	if r.discard {
		return nil
	}
	if r.downstream != nil {
		if err := r.downstream(traces); err != nil {
			return err
		}
	}
	for _, span := range wire.CheckpointSpans(traces) {
		answer, err := wire.DecodeCheckpoint(span)
		require.NoError(r.t, err)
		r.answers = append(r.answers, answer)
	}
	for _, span := range wire.VerdictSpans(traces) {
		decoded, err := wire.DecodeReport(span)
		require.NoError(r.t, err)
		r.verdicts = append(r.verdicts, verdict{decoded, span, tenant.FromContext(ctx, []string{tenantKey})})
	}
	return nil
}

func spansOf(trace uint64, step agenttest.Step) []ptrace.Span {
	return step.Spans(trace, agenttest.Past.Add(time.Duration(trace)*time.Minute))
}

func (r *rig) send(spans ...ptrace.Span) {
	r.t.Helper()
	require.NoError(r.t, r.ConsumeTraces(r.t.Context(), agenttest.Batch(spans...)))
}

func (r *rig) sendAs(name string, spans ...ptrace.Span) {
	r.t.Helper()
	info := client.Info{Metadata: client.NewMetadata(map[string][]string{tenantKey: {name}})}
	require.NoError(r.t, r.ConsumeTraces(client.NewContext(r.t.Context(), info), agenttest.Batch(spans...)))
}

// after lets time pass, and returns the verdicts since it was last called as
// "verdict/reason closed_by revision".
func (r *rig) after(d time.Duration) []string {
	r.clock.Advance(d)
	r.Upkeep(r.t.Context())
	var lines []string
	for _, v := range r.verdicts[r.taken:] {
		lines = append(lines, fmt.Sprintf("%s/%s %s %d", v.Verdict, v.Reason, v.ClosedBy, v.Revision))
	}
	r.taken = len(r.verdicts)
	return lines
}

// expect wants nothing until just before d has passed, and then these verdicts.
func (r *rig) expect(d time.Duration, want ...string) {
	r.t.Helper()
	require.Empty(r.t, r.after(d-time.Second), "too early")
	require.ElementsMatch(r.t, want, r.after(time.Second))
}

func (r *rig) last() verdict { return r.verdicts[len(r.verdicts)-1] }

// latest is the last revision of each run that was not superseded.
func (r *rig) latest() map[string]report.Report {
	runs := map[string]report.Report{}
	for _, v := range r.verdicts {
		runs[v.Tenant+v.Run.ID] = v.Report
		for _, id := range v.Supersedes {
			delete(runs, v.Tenant+id)
		}
	}
	return runs
}

// totals adds up the tallies as the connector would, but for the labels that
// keep the first verdict.
func (r *rig) totals() map[report.Series]int64 {
	totals, seen := map[report.Series]int64{}, map[vocab.SpanID]bool{}
	for _, v := range r.verdicts {
		if id := vocab.SpanID(v.span.SpanID()); !seen[id] {
			seen[id] = true
			var tallies wire.Tallies
			require.NoError(r.t, tallies.Decode(v.span))
			for _, entry := range tallies.Entries {
				if entry.Series.Metric != vocab.MetricRuns {
					entry.Series.Verdict = vocab.VerdictNone
				}
				if totals[entry.Series] += entry.Count; totals[entry.Series] == 0 {
					delete(totals, entry.Series)
				}
			}
		}
	}
	return totals
}

func (r *rig) Changed(_ context.Context, changes *tracker.Changes) {
	for _, eviction := range changes.Evictions {
		r.evictions[eviction]++
	}
}

func (r *rig) UnjudgedSpans(_ context.Context, n int)            { r.unjudged += n }
func (r *rig) VerdictsDropped(_ context.Context, n int, _ error) { r.dropped += n }
func (r *rig) JournalFailed(context.Context, error)              { r.journalErrors++ }
func (r *rig) JournalRecovered()                                 { r.journalErrors = 0 }
func (*rig) LateSpans(context.Context, int)                      {}
func (*rig) VerdictsRefused(error)                               {}
