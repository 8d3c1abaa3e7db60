package main

import (
	"cmp"
	"context"
	"errors"
	"time"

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

	"github.com/runfailure/runfailure/exporter/runreport"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/wire"
	"github.com/runfailure/runfailure/processor/runfailure"
)

// pipeline is the collector's processor and exporter, with a count of the verdicts between them.
type pipeline struct {
	processor processor.Traces
	logs      processor.Logs
	exporter  exporter.Traces
	failOn    report.Selection

	earlier earlierVerdicts
	runs    int
	failed  bool
	// lost is the first failure to print a verdict.
	lost error
}

func startPipeline(ctx context.Context, judging *runfailure.Config, reporting *runreport.Config, failOn report.Selection) (*pipeline, error) {
	p := &pipeline{failOn: failOn}
	telemetry := component.TelemetrySettings{
		Logger:         newLogger(),
		TracerProvider: nooptrace.NewTracerProvider(),
		MeterProvider:  noopmetric.NewMeterProvider(),
		Resource:       pcommon.NewResource(),
	}
	exporters, processors := runreport.NewFactory(), runfailure.NewFactory()
	var err error
	p.exporter, err = exporters.CreateTraces(ctx, exporter.Settings{ID: component.NewID(exporters.Type()), TelemetrySettings: telemetry}, reporting)
	if err != nil {
		return nil, err
	}
	p.processor, err = processors.CreateTraces(ctx, processor.Settings{ID: component.NewID(processors.Type()), TelemetrySettings: telemetry}, judging, p)
	if err != nil {
		return nil, err
	}
	discard, _ := consumer.NewLogs(func(context.Context, plog.Logs) error { return nil })
	p.logs, err = processors.CreateLogs(ctx, processor.Settings{ID: component.NewID(processors.Type()), TelemetrySettings: telemetry}, judging, discard)
	if err != nil {
		return nil, err
	}
	if err = p.exporter.Start(ctx, engine.OfflineHost{}); err != nil {
		return nil, err
	}
	return p, errors.Join(p.processor.Start(ctx, engine.OfflineHost{}), p.logs.Start(ctx, engine.OfflineHost{}))
}

// Capabilities implements consumer.Traces.
func (*pipeline) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }

// ConsumeTraces takes the processor's output. It keeps errors for finish,
// because a full disk is not something to retry.
func (p *pipeline) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	for _, span := range wire.VerdictSpans(traces) {
		r, err := wire.DecodeReport(span)
		p.lost = cmp.Or(p.lost, err)
		p.runs++
		p.earlier.compare(&r)
		p.failed = p.failed || p.failOn.Matches(&r)
	}
	if p.lost == nil {
		p.lost = p.exporter.ConsumeTraces(ctx, traces)
	}
	return nil
}

// finish ends the input, which makes the processor give its verdicts.
func (p *pipeline) finish(ctx context.Context) error {
	judged := errors.Join(p.logs.Shutdown(ctx), p.processor.Shutdown(ctx))
	closed := p.exporter.Shutdown(ctx)
	p.earlier.warnIfOverturned()
	return errors.Join(judged, cmp.Or(p.lost, closed))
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
