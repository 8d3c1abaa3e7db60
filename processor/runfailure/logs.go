package runfailure

import (
	"context"
	"errors"
	"sync"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"
)

// logsProcessor shows logs to the engines of its traces twins, and passes them on unchanged.
type logsProcessor struct {
	next   consumer.Logs
	logger *zap.Logger
	find   func() []*runProcessor

	twins    []*runProcessor
	stopOnce sync.Once
}

func (*logsProcessor) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }

func (p *logsProcessor) Start(ctx context.Context, host component.Host) error {
	for _, twin := range p.find() {
		if err := twin.open(ctx, host); err != nil {
			return err
		}
		twin.users.Add(1)
		p.twins = append(p.twins, twin)
	}
	if len(p.twins) == 0 {
		p.logger.Warn("No traces pipeline has a run_failure of this id: logs are passed on, and not read")
	}
	return nil
}

func (p *logsProcessor) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	for _, twin := range p.twins {
		if !twin.running.Load() {
			twin.engine.KeepLogs(ctx, logs)
		} else if err := twin.engine.ConsumeLogs(ctx, logs); err != nil {
			return err
		}
	}
	return p.next.ConsumeLogs(ctx, logs)
}

func (p *logsProcessor) Shutdown(ctx context.Context) (err error) {
	p.stopOnce.Do(func() {
		for _, twin := range p.twins {
			err = errors.Join(err, twin.release(ctx))
		}
	})
	return err
}
