package runfailure

import (
	"context"
	"time"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"

	"github.com/runfailure/runfailure/processor/runfailure/internal/metadata"
)

const (
	defaultGrace          = 5 * time.Second
	defaultOrphanGrace    = 30 * time.Second
	defaultIdleTimeout    = 15 * time.Minute
	defaultLateWindow     = 2 * time.Minute
	defaultWaitWindow     = 72 * time.Hour
	defaultMaxRunDuration = 24 * time.Hour
	defaultMaxCallsPerRun = 100_000
	defaultMemoryLimitMiB = 256
	defaultMaxTenants     = 1000
	defaultMaxEvidence    = 20
)

// NewFactory returns the factory of the run_failure processor.
func NewFactory() processor.Factory {
	return processor.NewFactory(metadata.Type, createDefaultConfig, processor.WithTraces(createTraces, metadata.TracesStability))
}

func createDefaultConfig() component.Config {
	return &Config{
		Grace:                    defaultGrace,
		OrphanGrace:              defaultOrphanGrace,
		IdleTimeout:              defaultIdleTimeout,
		LateWindow:               defaultLateWindow,
		WaitWindow:               defaultWaitWindow,
		MaxRunDuration:           defaultMaxRunDuration,
		MaxCallsPerRun:           defaultMaxCallsPerRun,
		MemoryLimitMiB:           defaultMemoryLimitMiB,
		MetadataCardinalityLimit: defaultMaxTenants,
		MaxEvidence:              defaultMaxEvidence,
		Shell:                    ShellModeChecks,
		HiddenTargets:            HiddenTargetsUnverified,
	}
}

func createTraces(_ context.Context, set processor.Settings, config component.Config, next consumer.Traces) (processor.Traces, error) {
	return newProcessor(set, config.(*Config), next, clockwork.NewRealClock())
}
