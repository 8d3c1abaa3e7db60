package runfailure

import (
	"context"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
	"github.com/runfailure/runfailure/processor/runfailure/internal/metadata"
)

// service makes processors as one collector does for one id.
type service struct {
	t        *testing.T
	factory  processor.Factory
	settings processor.Settings
	config   *Config
	// run fails, which only its logs show.
	run agenttest.Capture
}

func newService(t *testing.T, yaml string) service {
	t.Helper()
	run, err := agenttest.ReadCapture("../../testdata/coding/codex/tests_fail.otlp.jsonl")
	require.NoError(t, err)
	return service{t, NewFactory(), processortest.NewNopSettings(metadata.Type), parseConfig(t, yaml), run}
}

func (s service) traces() (processor.Traces, *consumertest.TracesSink) {
	sink := new(consumertest.TracesSink)
	p, err := s.factory.CreateTraces(s.t.Context(), s.settings, s.config, sink)
	require.NoError(s.t, err)
	return p, sink
}

func (s service) logs() (processor.Logs, *consumertest.LogsSink) {
	sink := new(consumertest.LogsSink)
	p, err := s.factory.CreateLogs(s.t.Context(), s.settings, s.config, sink)
	require.NoError(s.t, err)
	return p, sink
}

func (s service) sendLogs(p processor.Logs) {
	for _, logs := range s.run.Logs {
		logs.MarkReadOnly()
		require.NoError(s.t, p.ConsumeLogs(s.t.Context(), logs))
	}
}

func (s service) sendSpans(p processor.Traces) {
	for _, traces := range s.run.Traces {
		require.NoError(s.t, p.ConsumeTraces(s.t.Context(), traces))
	}
}

func verdictsIn(sink *consumertest.TracesSink) (names []string) {
	for _, traces := range sink.AllTraces() {
		for _, span := range wire.VerdictSpans(traces) {
			names = append(names, span.Name())
		}
	}
	return names
}

func TestLogsReachEachTracesPipelineOfTheirID(t *testing.T) {
	s, host := newService(t, "{}"), componenttest.NewNopHost()
	logs, passed := s.logs()
	first, firstSink := s.traces()
	second, secondSink := s.traces()
	other := s
	other.settings, other.config = processortest.NewNopSettings(metadata.Type), parseConfig(t, "{}")
	unrelated, unrelatedSink := other.traces()

	require.NoError(t, first.Start(t.Context(), host))
	require.NoError(t, logs.Start(t.Context(), host))
	s.sendLogs(logs)
	require.NoError(t, second.Start(t.Context(), host))
	require.NoError(t, unrelated.Start(t.Context(), host))
	require.NoError(t, logs.Shutdown(t.Context()))
	for _, p := range []processor.Traces{first, second, unrelated} {
		s.sendSpans(p)
		require.NoError(t, p.Shutdown(t.Context()))
	}
	assert.Equal(t, s.run.Logs, passed.AllLogs())
	assert.Equal(t, []string{"verdict failed"}, verdictsIn(firstSink))
	assert.Equal(t, []string{"verdict failed"}, verdictsIn(secondSink))
	assert.Equal(t, []string{"verdict unknown"}, verdictsIn(unrelatedSink))
}

func TestLogsPassWithNoTracesPipeline(t *testing.T) {
	s := newService(t, "storage: none_such")
	logs, passed := s.logs()
	require.NoError(t, logs.Start(t.Context(), componenttest.NewNopHost()))
	s.sendLogs(logs)
	require.NoError(t, logs.Shutdown(t.Context()))
	assert.Equal(t, s.run.Logs, passed.AllLogs())
}

func TestLogsAfterTheTracesPipelineStoppedAreStored(t *testing.T) {
	files := filestorage.NewFactory()
	config := files.CreateDefaultConfig().(*filestorage.Config)
	config.Directory = t.TempDir()
	disk, err := files.Create(t.Context(), extensiontest.NewNopSettings(files.Type()), config)
	require.NoError(t, err)
	host := &statusHost{extensions: map[component.ID]component.Component{component.MustNewID("disk"): disk}}

	s := newService(t, "{storage: disk, grace: 1h, orphan_grace: 1h, idle_timeout: 2h}")
	logs, _ := s.logs()
	traces, _ := s.traces()
	require.NoError(t, traces.Start(t.Context(), host))
	require.NoError(t, logs.Start(t.Context(), host))
	s.sendSpans(traces)
	require.NoError(t, traces.Shutdown(t.Context()))
	s.sendLogs(logs)
	require.NoError(t, logs.Shutdown(t.Context()))

	clock, verdicts := clockwork.NewFakeClock(), make(chan string, 1)
	next, err := consumer.NewTraces(func(_ context.Context, traces ptrace.Traces) error {
		for _, span := range wire.VerdictSpans(traces) {
			verdicts <- span.Name()
		}
		return nil
	})
	require.NoError(t, err)
	restarted, err := newProcessor(s.settings, s.config, next, clock)
	require.NoError(t, err)
	require.NoError(t, restarted.Start(t.Context(), host))
	clock.Advance(time.Hour)
	assert.Equal(t, "verdict failed", <-verdicts)
	require.NoError(t, restarted.Shutdown(t.Context()))
}
