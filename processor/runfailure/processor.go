package runfailure

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"

	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/engine"
)

// The collector sets no deadline on a shutdown.
const shutdownTimeout = 20 * time.Second

// runProcessor fits the engine to the collector's lifecycle.
type runProcessor struct {
	id      component.ID
	storage *component.ID
	clock   clockwork.Clock
	engine  *engine.Engine
	monitor *monitor

	// stop is nil until Start has succeeded.
	stop     func(context.Context) error
	stopOnce sync.Once
	// running is set while the pipeline after this processor can take verdicts.
	running atomic.Bool
	// leave hides the processor from logs pipelines that start later.
	leave func()

	openOnce sync.Once
	openErr  error
	client   storage.Client
	// users counts this pipeline and the logs pipelines that feed its engine.
	users atomic.Int32
}

func newProcessor(set processor.Settings, config *Config, next consumer.Traces, clock clockwork.Clock) (*runProcessor, error) {
	trackerSettings, trackerErr := config.trackerSettings()
	intakeSettings, intakeErr := config.intakeSettings()
	reader, readerErr := intake.New(intakeSettings, set.TelemetrySettings)
	monitor, monitorErr := newMonitor(set)
	if err := errors.Join(trackerErr, intakeErr, readerErr, monitorErr); err != nil {
		return nil, err
	}
	p := &runProcessor{
		id: set.ID, storage: config.Storage, clock: clock, monitor: monitor, leave: func() {},
		engine: engine.New(engine.Settings{
			Tracker: trackerSettings, MetadataKeys: config.MetadataKeys, MaxTenants: config.MetadataCardinalityLimit,
			Reader: reader, Clock: clock, Monitor: monitor, Next: next,
		}),
	}
	p.users.Store(1)
	return p, nil
}

func (*runProcessor) Capabilities() consumer.Capabilities {
	return consumer.Capabilities{MutatesData: true}
}

func (p *runProcessor) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	return p.engine.ConsumeTraces(ctx, traces)
}

func (p *runProcessor) Start(ctx context.Context, host component.Host) error {
	if err := p.open(ctx, host); err != nil {
		return err
	}
	if _, isOffline := host.(engine.OfflineHost); isOffline {
		p.stop = p.engine.Stop
	} else {
		p.stop = p.startUpkeep()
	}
	p.running.Store(true)
	return nil
}

// open readies the engine, once. A logs pipeline may start before this one and
// stop after it, and what it reads then must be kept too.
func (p *runProcessor) open(ctx context.Context, host component.Host) error {
	p.openOnce.Do(func() { p.openErr = p.startEngine(ctx, host) })
	return p.openErr
}

// release closes the storage when the last pipeline has stopped.
func (p *runProcessor) release(ctx context.Context) error {
	if p.users.Add(-1) > 0 || p.client == nil {
		return nil
	}
	return p.client.Close(ctx)
}

func (p *runProcessor) startEngine(ctx context.Context, host component.Host) error {
	if err := p.monitor.start(host, p.engine); err != nil {
		return err
	}
	if _, isOffline := host.(engine.OfflineHost); isOffline {
		p.engine.StartOffline()
	} else if p.storage == nil {
		p.engine.StartEmpty()
	} else if err := p.restore(ctx, host); err != nil {
		return fmt.Errorf("storage %q: %w", p.storage, err)
	}
	return nil
}

// lentClient is storage that the engine uses and does not own.
type lentClient struct{ storage.Client }

func (lentClient) Close(context.Context) error { return nil }

func (p *runProcessor) restore(ctx context.Context, host component.Host) error {
	extension, found := host.GetExtensions()[*p.storage]
	if !found {
		return errors.New("no such extension is listed in service::extensions")
	}
	store, isStorage := extension.(storage.Extension)
	if !isStorage {
		return errors.New("the extension is not a storage extension")
	}
	client, err := store.GetClient(ctx, component.KindProcessor, p.id, "")
	if err != nil {
		return fmt.Errorf("%w (if it is in use, give each pipeline and each collector a run_failure of its own; if it is damaged, empty the file)", err)
	}
	if err := p.engine.StartFrom(ctx, lentClient{client}); err != nil {
		return errors.Join(err, client.Close(ctx))
	}
	p.client = client
	return nil
}

// startUpkeep runs the engine's timers, and returns what stops them and the engine.
func (p *runProcessor) startUpkeep() func(context.Context) error {
	work, abort := context.WithCancel(context.Background())
	quit, done := make(chan struct{}), make(chan struct{})
	ticker := p.clock.NewTicker(p.engine.Interval())
	go func() {
		defer close(done)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.Chan():
				p.engine.Upkeep(work)
			case <-p.engine.Asked():
				p.engine.Answer(work)
			case <-quit:
				return
			}
		}
	}()
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, shutdownTimeout)
		defer cancel()
		// A delivery under way may finish: cutting it short would send it twice.
		defer abort()
		defer context.AfterFunc(ctx, abort)()
		close(quit)
		<-done
		return p.engine.Stop(ctx)
	}
}

func (p *runProcessor) Shutdown(ctx context.Context) (err error) {
	p.stopOnce.Do(func() {
		defer p.monitor.telemetry.Shutdown()
		p.leave()
		if p.stop != nil {
			p.running.Store(false)
			err = p.stop(ctx)
		}
		err = errors.Join(err, p.release(ctx))
	})
	return err
}
