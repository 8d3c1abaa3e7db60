package runstore

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/exporter/runstore/internal/api"
	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/guard"
	"github.com/runfailure/runfailure/exporter/runstore/internal/page"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
)

// drainTime bounds the wait for clients at shutdown, for which the collector sets no deadline.
const drainTime = 2 * time.Second

var errShuttingDown = errors.New("the collector is shutting down")

type storeExporter struct {
	config    *Config
	telemetry component.TelemetrySettings

	// These are set by start.
	store      *store.Store
	server     *http.Server
	stop       context.CancelCauseFunc
	background sync.WaitGroup
}

func (e *storeExporter) start(ctx context.Context, host component.Host) error {
	db, err := database.Open(ctx, e.config.Path, int64(e.config.MaxSizeMiB)<<20)
	if err != nil {
		return err
	}
	e.store = store.New(store.Settings{
		DB: db, MetadataKeys: e.config.MetadataKeys, ReadOnly: e.config.ReadOnly, Clock: clockwork.NewRealClock(), Logger: e.telemetry.Logger,
	})
	running, stop := context.WithCancelCause(context.Background())
	e.stop = stop
	if e.config.Retention > 0 {
		e.background.Go(func() { e.store.Retain(running, e.config.Retention) })
	}

	if e.server, err = e.config.Server.ToServer(ctx, host.GetExtensions(), e.telemetry, e.routes()); err != nil {
		return err
	}
	if auth := e.config.Server.Auth.Get(); auth != nil {
		e.server.Handler = guard.Challenge(e.server.Handler, auth.Config.AuthenticatorID.Type().String())
	}
	e.server.BaseContext = func(net.Listener) context.Context { return running }
	listener, err := e.config.Server.ToListener(ctx)
	if err != nil {
		return fmt.Errorf("cannot serve on endpoint %s: %w", e.config.Server.NetAddr.Endpoint, err)
	}
	e.background.Go(func() {
		if err := e.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			componentstatus.ReportStatus(host, componentstatus.NewFatalErrorEvent(err))
		}
	})
	e.telemetry.Logger.Info("Serving the triage page and the API.", zap.Stringer("endpoint", listener.Addr()), zap.String("path", e.config.Path))
	if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() && !e.config.Server.Auth.HasValue() {
		e.telemetry.Logger.Warn("The endpoint is not loopback and auth is not set: whoever can connect can read runs, and without read_only delete them.")
	}
	return e.startNotifier(running, host, listener.Addr().String())
}

func (e *storeExporter) routes() http.Handler {
	g := guard.Guard{AllowedHosts: e.config.AllowedHosts, MetadataKeys: e.config.MetadataKeys}
	if host, _, err := net.SplitHostPort(e.config.Server.NetAddr.Endpoint); err == nil {
		g.AllowedHosts = append([]string{host}, g.AllowedHosts...)
	}
	if auth := e.config.Server.Auth.Get(); auth != nil {
		g.AuthParameters = auth.RequestParameters
	}
	mux := http.NewServeMux()
	api.Register(mux, e.store, g)
	page.Register(mux, e.store, g, e.config.TraceURL)
	return api.KeepDots(mux)
}

func (e *storeExporter) consume(ctx context.Context, traces ptrace.Traces) error {
	return e.store.Consume(ctx, traces)
}

func (e *storeExporter) shutdown(ctx context.Context) error {
	if e.store == nil {
		return nil
	}
	e.stop(errShuttingDown)
	if e.server != nil {
		ctx, cancel := context.WithTimeout(ctx, drainTime)
		defer cancel()
		if e.server.Shutdown(ctx) != nil {
			_ = e.server.Close() // a client that lingers is not a failure to shut down
		}
	}
	e.background.Wait()
	return e.store.DB.Close()
}
