package runstore

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/confighttp"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"

	"github.com/runfailure/runfailure/exporter/runstore/internal/metadata"
	"github.com/runfailure/runfailure/exporter/runstore/internal/notify"
)

const (
	defaultEndpoint   = "127.0.0.1:4319"
	defaultPath       = "runfailure.db"
	defaultRetention  = 7 * 24 * time.Hour
	defaultMaxSizeMiB = 2048

	defaultNotifyTimeout = 10 * time.Second
)

// NewFactory returns the factory of the run_store exporter.
func NewFactory() exporter.Factory {
	return exporter.NewFactory(metadata.Type, createDefaultConfig, exporter.WithTraces(createTraces, metadata.TracesStability))
}

func createDefaultConfig() component.Config {
	server := confighttp.NewDefaultServerConfig()
	server.NetAddr.Endpoint = defaultEndpoint
	client := confighttp.NewDefaultClientConfig()
	client.Timeout = defaultNotifyTimeout
	return &Config{
		Server: server, Path: defaultPath, Retention: defaultRetention, MaxSizeMiB: defaultMaxSizeMiB,
		Notify: configoptional.Default(NotifyConfig{Client: client, Format: notify.FormatJSON}),
	}
}

func createTraces(ctx context.Context, set exporter.Settings, cfg component.Config) (exporter.Traces, error) {
	e := &storeExporter{config: cfg.(*Config), telemetry: set.TelemetrySettings}
	// There is no queue, which would acknowledge verdicts that are only in memory.
	// Nor is there a timeout: a large batch would be rolled back and retried forever.
	return exporterhelper.NewTraces(ctx, set, cfg, e.consume,
		exporterhelper.WithCapabilities(consumer.Capabilities{MutatesData: false}),
		exporterhelper.WithTimeout(exporterhelper.TimeoutConfig{}),
		exporterhelper.WithStart(e.start),
		exporterhelper.WithShutdown(e.shutdown))
}
