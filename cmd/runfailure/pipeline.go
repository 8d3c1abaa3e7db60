package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	noopmetric "go.opentelemetry.io/otel/metric/noop"
	nooptrace "go.opentelemetry.io/otel/trace/noop"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/tracefile"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/wire"
	"github.com/runfailure/runfailure/processor/runfailure"
)

// judgeOptions are the flags of the commands that judge files.
type judgeOptions struct {
	config, processor string
	excerpts          bool
}

func (o *judgeOptions) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.config, "config", "", "a collector's YAML `file`, for its run_failure settings")
	flags.StringVar(&o.processor, "processor", "", "the `id` to use if --config has several, such as run_failure/prod")
	flags.BoolVar(&o.excerpts, "excerpts", false, "show targets and error messages, which may be sensitive")
}

func (o *judgeOptions) processorConfig(ctx context.Context) (*runfailure.Config, error) {
	config := runfailure.NewFactory().CreateDefaultConfig().(*runfailure.Config)
	if o.config != "" {
		if err := loadProcessorConfig(ctx, o.config, o.processor, config); err != nil {
			return nil, fmt.Errorf("%s: %w", o.config, err)
		}
	} else if o.processor != "" {
		return nil, errors.New("--processor needs --config")
	}
	config.Excerpts = config.Excerpts || o.excerpts
	return config, nil
}

// pipeline judges files with the collector's own processor, which gives each run one verdict.
type pipeline struct {
	// exporter takes the processor's output, and observe each verdict. Either may be nil.
	exporter consumer.Traces
	observe  func(*report.Report)

	earlier earlierVerdicts
	runs    int
	// lost is the first failure to pass on a verdict.
	lost error
}

// judge returns as damage what could not be read, if the rest had a run.
func (p *pipeline) judge(ctx context.Context, config *runfailure.Config, files []tracefile.File) (damage, err error) {
	factory := runfailure.NewFactory()
	settings := processor.Settings{ID: component.NewID(factory.Type()), TelemetrySettings: newTelemetry()}
	discard, discardErr := consumer.NewLogs(func(context.Context, plog.Logs) error { return nil })
	traces, tracesErr := factory.CreateTraces(ctx, settings, config, p)
	logs, logsErr := factory.CreateLogs(ctx, settings, config, discard)
	if err = cmp.Or(discardErr, tracesErr, logsErr); err != nil {
		return nil, err
	}
	if err = errors.Join(traces.Start(ctx, engine.OfflineHost{}), logs.Start(ctx, engine.OfflineHost{})); err != nil {
		return nil, err
	}
	read, err := readInput(ctx, files, &p.earlier, tracefile.Consumer{
		Traces: func(batch ptrace.Traces) error { return traces.ConsumeTraces(ctx, batch) },
		Logs:   func(batch plog.Logs) error { return logs.ConsumeLogs(ctx, batch) },
	})
	// The end of the input makes the processor give its verdicts.
	err = errors.Join(err, logs.Shutdown(ctx), traces.Shutdown(ctx))
	p.earlier.warnIfOverturned()
	switch err = errors.Join(err, p.lost); {
	case err == nil && p.runs > 0:
		return read.problems, nil
	case err != nil || read.problems != nil:
		return nil, errors.Join(err, read.problems)
	case read.spans == 0 && read.logRecords > 0:
		return nil, fmt.Errorf("no agent run: the input holds no spans, only %s: name the file of spans too", vocab.Count(read.logRecords, "log record"))
	case read.spans == 0:
		return nil, errors.New("no agent run: the input holds no spans")
	default:
		return nil, fmt.Errorf("no agent run in %s: none is an agent, LLM or tool span of a known framework (see docs/frameworks.md)", vocab.Count(read.spans, "span"))
	}
}

// Capabilities implements consumer.Traces.
func (*pipeline) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }

// ConsumeTraces takes the processor's output. It keeps errors for judge,
// because a full disk is not something to retry.
func (p *pipeline) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	for _, span := range wire.VerdictSpans(traces) {
		r, err := wire.DecodeReport(span)
		p.lost = cmp.Or(p.lost, err)
		p.runs++
		p.earlier.compare(&r)
		if p.observe != nil {
			p.observe(&r)
		}
	}
	if p.lost == nil && p.exporter != nil {
		p.lost = p.exporter.ConsumeTraces(ctx, traces)
	}
	return nil
}

func startExporter(ctx context.Context, factory exporter.Factory, config component.Config) (exporter.Traces, error) {
	started, err := factory.CreateTraces(ctx, exporter.Settings{ID: component.NewID(factory.Type()), TelemetrySettings: newTelemetry()}, config)
	if err != nil {
		return nil, err
	}
	if err = started.Start(ctx, engine.OfflineHost{}); err != nil {
		return nil, errors.Join(err, started.Shutdown(ctx))
	}
	return started, nil
}

func newTelemetry() component.TelemetrySettings {
	return component.TelemetrySettings{
		Logger:         newLogger(),
		TracerProvider: nooptrace.NewTracerProvider(),
		MeterProvider:  noopmetric.NewMeterProvider(),
		Resource:       pcommon.NewResource(),
	}
}

// newLogger shows the components' warnings, such as an OTTL expression that fails, each once.
func newLogger() *zap.Logger {
	encoder := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{MessageKey: "message", ConsoleSeparator: " ", SkipLineEnding: true})
	core := zapcore.NewCore(encoder, zapcore.AddSync(warnings{}), zap.LevelEnablerFunc(func(level zapcore.Level) bool { return level == zap.WarnLevel }))
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Hour, 1, 0))
}

type warnings struct{}

func (warnings) Write(message []byte) (int, error) {
	warn(string(message))
	return len(message), nil
}
