package runfailure

import (
	"time"

	"go.opentelemetry.io/collector/component"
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

// NewFactory returns the factory of the run_failure processor. The traces and
// logs processors that it makes from one config share their state.
func NewFactory() processor.Factory {
	all := &twins{}
	return processor.NewFactory(metadata.Type, createDefaultConfig,
		processor.WithTraces(all.createTraces, metadata.TracesStability),
		processor.WithLogs(all.createLogs, metadata.LogsStability))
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
		Annotate:                 AnnotateAll,
		VerdictTime:              VerdictTimeStart,
		Shell:                    ShellModeChecks,
		HiddenTargets:            HiddenTargetsUnverified,
	}
}
