package runfailure

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/state/tracker"
	"github.com/runfailure/runfailure/processor/runfailure/internal/metadata"
)

// monitor turns the engine's events into self-metrics, logs and component status.
// What can happen often is counted, and logged only the first time.
type monitor struct {
	telemetry *metadata.TelemetryBuilder
	logger    *zap.Logger
	host      component.Host
	processor attribute.KeyValue

	journalFailing            atomic.Bool
	warnEviction, warnTenants sync.Once
}

var evictionStates = map[tracker.Eviction]string{
	tracker.EvictionEnded:   "ended",
	tracker.EvictionOpen:    "open",
	tracker.EvictionWaiting: "waiting",
	tracker.EvictionRemnant: "tombstone",
}

func newMonitor(set processor.Settings) (*monitor, error) {
	telemetry, err := metadata.NewTelemetryBuilder(set.TelemetrySettings)
	return &monitor{telemetry: telemetry, logger: set.Logger, processor: attribute.String("processor", set.ID.String())}, err
}

func (m *monitor) labels(extra ...attribute.KeyValue) metric.MeasurementOption {
	return metric.WithAttributes(append(extra, m.processor)...)
}

func (m *monitor) start(host component.Host, e *engine.Engine) error {
	m.host = host
	// A counter that starts at zero lets increase() see the first event.
	ctx := context.Background()
	for _, state := range evictionStates {
		m.telemetry.ProcessorRunFailureEvictions.Add(ctx, 0, m.labels(attribute.String("state", state)))
	}
	for _, by := range vocab.ClosedByNone.Values() {
		m.telemetry.ProcessorRunFailureClosures.Add(ctx, 0, m.labels(attribute.String("closed_by", by.String())))
	}
	m.telemetry.ProcessorRunFailureDroppedVerdicts.Add(ctx, 0, m.labels())
	m.telemetry.ProcessorRunFailureJournalErrors.Add(ctx, 0, m.labels())
	m.telemetry.ProcessorRunFailureLateSpans.Add(ctx, 0, m.labels())
	m.telemetry.ProcessorRunFailureUnjudgedSpans.Add(ctx, 0, m.labels())

	gauge := func(read func() int64) metric.Int64Callback {
		return func(_ context.Context, observer metric.Int64Observer) error {
			observer.Observe(read(), m.labels())
			return nil
		}
	}
	return errors.Join(
		m.telemetry.RegisterProcessorRunFailureMemoryCallback(gauge(e.Memory)),
		m.telemetry.RegisterProcessorRunFailureOpenRunsCallback(gauge(e.OpenRuns)),
		m.telemetry.RegisterProcessorRunFailureOutboxVerdictsCallback(gauge(e.PendingVerdicts)),
	)
}

func (m *monitor) Changed(ctx context.Context, changes *tracker.Changes) {
	closures, evictions := map[vocab.ClosedBy]int64{}, map[tracker.Eviction]int64{}
	for i := range changes.Verdicts {
		if verdict := &changes.Verdicts[i]; verdict.Answer == nil {
			closures[verdict.Report.ClosedBy]++
		}
	}
	for _, eviction := range changes.Evictions {
		evictions[eviction]++
	}
	for by, n := range closures {
		m.telemetry.ProcessorRunFailureClosures.Add(ctx, n, m.labels(attribute.String("closed_by", by.String())))
	}
	for eviction, n := range evictions {
		m.telemetry.ProcessorRunFailureEvictions.Add(ctx, n, m.labels(attribute.String("state", evictionStates[eviction])))
	}
	if evictions[tracker.EvictionOpen]+evictions[tracker.EvictionWaiting] > 0 {
		m.warnEviction.Do(func() {
			m.logger.Warn("At memory_limit_mib: runs that have not ended are evicted, and will be unknown (evidence_lost)")
		})
	}
}

func (m *monitor) LateSpans(ctx context.Context, n int) {
	m.telemetry.ProcessorRunFailureLateSpans.Add(ctx, int64(n), m.labels())
}

func (m *monitor) UnjudgedSpans(ctx context.Context, n int) {
	m.telemetry.ProcessorRunFailureUnjudgedSpans.Add(ctx, int64(n), m.labels())
	m.warnTenants.Do(func() {
		m.logger.Warn("At metadata_cardinality_limit: the spans of further tenants are passed on, and their runs get no verdict")
	})
}

func (m *monitor) VerdictsRefused(err error) {
	m.logger.Warn("The pipeline refuses verdicts; they will be retried", zap.Error(err))
}

func (m *monitor) VerdictsDropped(ctx context.Context, n int, err error) {
	m.telemetry.ProcessorRunFailureDroppedVerdicts.Add(ctx, int64(n), m.labels())
	m.logger.Error("Dropped verdicts", zap.Int("verdicts", n), zap.Error(err))
}

func (m *monitor) JournalFailed(ctx context.Context, err error) {
	m.telemetry.ProcessorRunFailureJournalErrors.Add(ctx, 1, m.labels())
	if !m.journalFailing.Swap(true) {
		m.logger.Error("The journal is incomplete; spans still pass", zap.Error(err))
		componentstatus.ReportStatus(m.host, componentstatus.NewRecoverableErrorEvent(err))
	}
}

func (m *monitor) JournalRecovered() {
	if m.journalFailing.Swap(false) {
		m.logger.Info("The journal is whole again")
		componentstatus.ReportStatus(m.host, componentstatus.NewEvent(componentstatus.StatusOK))
	}
}
