package runfailure

import (
	"context"
	"slices"
	"sync"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"
)

// twins lets a logs processor find the traces processors of its id. The collector hands
// them all the same config, and a new one after a reload. Each traces pipeline has an
// engine of its own, since a verdict must go down the pipeline that its spans took.
type twins struct {
	mu     sync.Mutex
	traces []twin
}

type twin struct {
	config    *Config
	processor *runProcessor
}

func (t *twins) createTraces(_ context.Context, set processor.Settings, config component.Config, next consumer.Traces) (processor.Traces, error) {
	p, err := newProcessor(set, config.(*Config), next, clockwork.NewRealClock())
	if err != nil {
		return nil, err
	}
	t.add(config.(*Config), p)
	return p, nil
}

func (t *twins) createLogs(_ context.Context, set processor.Settings, config component.Config, next consumer.Logs) (processor.Logs, error) {
	return &logsProcessor{next: next, logger: set.Logger, find: func() []*runProcessor { return t.of(set.ID, config.(*Config)) }}, nil
}

func (t *twins) add(config *Config, p *runProcessor) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.traces = append(t.traces, twin{config, p})
	p.leave = func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.traces = slices.DeleteFunc(t.traces, func(other twin) bool { return other.processor == p })
	}
}

func (t *twins) of(id component.ID, config *Config) (found []*runProcessor) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.traces {
		if other.config == config && other.processor.id == id {
			found = append(found, other.processor)
		}
	}
	return found
}
