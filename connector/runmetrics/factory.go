package runmetrics

import (
	"context"
	"time"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"

	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadata"
)

const (
	defaultFlushInterval = 15 * time.Second
	defaultMaxSeries     = 2000
	defaultSeriesExpiry  = 6 * time.Hour
	defaultMaxTenants    = 1000
)

// NewFactory returns the factory of the run_metrics connector.
func NewFactory() connector.Factory {
	return connector.NewFactory(metadata.Type, createDefaultConfig,
		connector.WithTracesToMetrics(createTracesToMetrics, metadata.TracesToMetricsStability))
}

func createDefaultConfig() component.Config {
	return &Config{
		FlushInterval: defaultFlushInterval,
		Temporality:   TemporalityCumulative,
		MaxSeries:     defaultMaxSeries,
		SeriesExpiry:  defaultSeriesExpiry,
		MaxTenants:    defaultMaxTenants,
	}
}

func createTracesToMetrics(_ context.Context, set connector.Settings, cfg component.Config, next consumer.Metrics) (connector.Traces, error) {
	return newConnector(set, cfg.(*Config), next, clockwork.NewRealClock())
}
