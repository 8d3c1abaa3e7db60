package runmetrics

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadata"
)

var (
	reasonMalformed  = metric.WithAttributeSet(attribute.NewSet(attribute.String("reason", "malformed")))
	reasonMaxTenants = metric.WithAttributeSet(attribute.NewSet(attribute.String("reason", "max_tenants")))
)

// telemetry reports on the connector itself.
type telemetry struct {
	builder *metadata.TelemetryBuilder
	// logger writes each message at most once a minute.
	logger *zap.Logger
}

func newTelemetry(set component.TelemetrySettings) (*telemetry, error) {
	builder, err := metadata.NewTelemetryBuilder(set)
	if err != nil {
		return nil, err
	}
	// An alert on increase() needs the zero before the first loss.
	builder.ConnectorRunMetricsUncountedVerdicts.Add(context.Background(), 0, reasonMalformed)
	builder.ConnectorRunMetricsUncountedVerdicts.Add(context.Background(), 0, reasonMaxTenants)
	logger := set.Logger.WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core {
		return zapcore.NewSamplerWithOptions(core, time.Minute, 1, 0)
	}))
	return &telemetry{builder: builder, logger: logger}, nil
}

func (t *telemetry) malformed(ctx context.Context, span ptrace.Span, err error) {
	t.builder.ConnectorRunMetricsUncountedVerdicts.Add(ctx, 1, reasonMalformed)
	t.logger.Warn("A verdict span cannot be read and is not counted; does an earlier processor rewrite runfailure.* attributes?",
		zap.Stringer("trace_id", span.TraceID()), zap.Error(err))
}

func (t *telemetry) tooManyTenants(ctx context.Context, limit int) {
	t.builder.ConnectorRunMetricsUncountedVerdicts.Add(ctx, 1, reasonMaxTenants)
	t.logger.Warn("The verdicts of a new tenant are not counted; raise max_tenants", zap.Int("max_tenants", limit))
}

func (t *telemetry) repeated(ctx context.Context) {
	t.builder.ConnectorRunMetricsRepeatedVerdicts.Add(ctx, 1)
}

func (t *telemetry) refused(ctx context.Context) {
	t.builder.ConnectorRunMetricsRefusedFlushes.Add(ctx, 1)
}
