package runmetrics

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/connector/internal/seen"
	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadata"
	"github.com/runfailure/runfailure/connector/runmetrics/internal/series"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/wire"
)

// flushTimeout bounds a flush, and so the shutdown, when the next component hangs.
const flushTimeout = 30 * time.Second

type metricsConnector struct {
	config    *Config
	settings  *series.Settings
	next      consumer.Metrics
	clock     clockwork.Clock
	telemetry *telemetry

	// mu guards the three fields below. It is never held during an export.
	mu      sync.Mutex
	tenants map[tenant.ID]*series.Table
	seen    *seen.Set
	tallies wire.Tallies

	stopOnce sync.Once
	stop     chan struct{}
	// stopped and abort are nil before Start.
	stopped chan struct{}
	abort   context.CancelFunc
}

func newConnector(set connector.Settings, config *Config, next consumer.Metrics, clock clockwork.Clock) (*metricsConnector, error) {
	telemetry, err := newTelemetry(set.TelemetrySettings)
	if err != nil {
		return nil, err
	}
	settings := &series.Settings{
		Delta:        config.Temporality == TemporalityDelta,
		MaxSeries:    config.MaxSeries,
		Expiry:       config.SeriesExpiry,
		Instance:     instanceID(set),
		ScopeName:    metadata.ScopeName,
		ScopeVersion: set.BuildInfo.Version,
	}
	for _, dimension := range config.Dimensions {
		settings.Dimensions = append(settings.Dimensions, series.Dimension{Name: dimension.Name, Values: dimension.Values})
	}
	return &metricsConnector{
		config: config, settings: settings, next: next, clock: clock, telemetry: telemetry,
		tenants: map[tenant.ID]*series.Table{},
		seen:    seen.NewSet(seen.Remembered),
		stop:    make(chan struct{}),
	}, nil
}

// instanceID tells this connector from those of other collectors, and from
// others in its own.
func instanceID(set connector.Settings) string {
	id := uuid.NewString()
	if own, ok := set.Resource.Attributes().Get(series.AttrInstance); ok && own.AsString() != "" {
		id = own.AsString()
	}
	if set.ID.Name() != "" {
		id += "/" + set.ID.Name()
	}
	return id
}

func (*metricsConnector) Capabilities() consumer.Capabilities {
	return consumer.Capabilities{MutatesData: false}
}

// ConsumeTraces never fails: an error would make the sender repeat the batch
// to every other exporter of the pipeline.
func (c *metricsConnector) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	for resource, span := range wire.VerdictSpans(traces) {
		c.count(ctx, resource, span)
	}
	return nil
}

func (c *metricsConnector) count(ctx context.Context, resource pcommon.Resource, span ptrace.Span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The entries point into the batch, which must not be kept alive.
	defer func() { clear(c.tallies.Entries) }()

	if err := c.tallies.Decode(span); err != nil {
		c.telemetry.malformed(ctx, span, err)
		return
	}
	table, known := c.tenants[tenant.ID(c.tallies.Tenant)]
	if !known && len(c.tenants) >= c.config.MaxTenants {
		c.telemetry.tooManyTenants(ctx, c.config.MaxTenants)
		return
	}
	verdict := seen.Verdict{Tenant: c.tallies.Tenant, Trace: span.TraceID(), Span: span.SpanID()}
	if c.seen.Has(verdict) {
		c.telemetry.repeated(ctx)
		return
	}
	c.seen.Add(verdict)
	if !known {
		id := strings.Clone(c.tallies.Tenant)
		table = series.NewTable(c.settings, id)
		c.tenants[tenant.ID(id)] = table
	}
	table.Add(&c.tallies, resource, span, c.clock.Now())
}

func (c *metricsConnector) Start(context.Context, component.Host) error {
	ctx, abort := context.WithCancel(context.Background())
	c.stopped, c.abort = make(chan struct{}), abort
	ticker := c.clock.NewTicker(c.config.FlushInterval)
	go func() {
		defer close(c.stopped)
		defer ticker.Stop()
		for {
			select {
			case <-c.stop:
				return
			case <-ticker.Chan():
				if err := c.flush(ctx, series.FlushPeriodic); err != nil {
					c.telemetry.logger.Warn("Metrics were refused; their counts are kept for the next flush", zap.Error(err))
				}
			}
		}
	}()
	return nil
}

func (c *metricsConnector) Shutdown(ctx context.Context) error {
	var err error
	c.stopOnce.Do(func() {
		defer c.telemetry.builder.Shutdown()
		close(c.stop)
		if c.stopped == nil {
			return
		}
		defer c.abort()
		// A flush under way may finish: once cut short, nobody knows whether it arrived.
		select {
		case <-c.stopped:
			// Returning a refusal would make a reload end the collector.
			if refusal := c.flush(ctx, series.FlushLast); refusal != nil {
				c.telemetry.logger.Error("The last metrics were refused, and their counts are lost", zap.Error(refusal))
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
	})
	if err != nil {
		return fmt.Errorf("flush the last metrics: %w", err)
	}
	return nil
}

// flush exports each tenant's series with that tenant's client metadata.
func (c *metricsConnector) flush(ctx context.Context, kind series.Flush) error {
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()

	c.mu.Lock()
	maps.DeleteFunc(c.tenants, func(_ tenant.ID, table *series.Table) bool {
		table.Expire(c.clock.Now())
		return table.Empty()
	})
	tenants := maps.Clone(c.tenants)
	c.mu.Unlock()

	var errs []error
	for id, table := range tenants {
		if err := c.export(id.Context(ctx), table, kind); err != nil {
			c.telemetry.refused(ctx)
			errs = append(errs, err)
		}
	}
	if len(errs) > 1 {
		return fmt.Errorf("for %d tenants, such as: %w", len(errs), errs[0])
	}
	return errors.Join(errs...)
}

func (c *metricsConnector) export(ctx context.Context, table *series.Table, kind series.Flush) error {
	c.mu.Lock()
	batch := table.Collect(c.clock.Now(), kind)
	c.mu.Unlock()
	if batch.Metrics.ResourceMetrics().Len() == 0 {
		return nil
	}

	err := c.next.ConsumeMetrics(ctx, batch.Metrics)

	c.mu.Lock()
	defer c.mu.Unlock()
	batch.Settle(err)
	return err
}
