package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/tracefile"
	"github.com/runfailure/runfailure/exporter/runstore"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/processor/runfailure"
)

const (
	loopback = "127.0.0.1"
	// servedTrajectory is how many calls of a run the page lists, unless --config says.
	servedTrajectory = 1000
)

type serveOptions struct {
	judgeOptions
	store *runstore.Config
}

func newServeCommand() *cobra.Command {
	options := serveOptions{store: runstore.NewFactory().CreateDefaultConfig().(*runstore.Config)}
	command := &cobra.Command{
		Use:   "serve [flags] PATH...",
		Short: "Judge trace files, and show them on the triage page",
		Long: `Judge trace files, and serve the triage page and the API on them until interrupted.
The runs keep their own ids and times. Nothing is kept afterwards.

` + pathHelp,
		Example: "  runfailure serve traces/",
		Args:    needPaths,
		RunE:    func(command *cobra.Command, paths []string) error { return options.run(command.Context(), paths) },
	}
	options.addFlags(command)
	endpoint := &options.store.Server.NetAddr.Endpoint
	command.Flags().StringVar(endpoint, "endpoint", *endpoint, "the `host:port` to serve on; port 0 picks a free one")
	return command
}

func (o *serveOptions) run(ctx context.Context, paths []string) error {
	config, err := o.processorConfig(ctx)
	if err != nil {
		return err
	}
	files, err := tracefile.Find(paths)
	if err != nil {
		return err
	}
	endpoint := &o.store.Server.NetAddr.Endpoint
	if *endpoint, err = freeEndpoint(*endpoint); err != nil {
		return fmt.Errorf("--endpoint: %w", err)
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends a read that is waiting for standard input.
	context.AfterFunc(ctx, stop)
	folder, err := os.MkdirTemp("", "runfailure-")
	if err != nil {
		return fmt.Errorf("cannot create a temporary folder (set TMPDIR): %w", err)
	}
	defer os.RemoveAll(folder)
	o.store.Path, o.store.Retention, o.store.MaxSizeMiB = filepath.Join(folder, "runs.db"), 0, 0
	runs, err := fill(ctx, *o.store, config, files)
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}

	store, err := startExporter(ctx, runstore.NewFactory(), o.store)
	if err != nil {
		return err
	}
	fmt.Printf("Serving %s at http://%s/ (Ctrl-C to stop)\n", vocab.Count(runs, "run"), *endpoint)
	<-ctx.Done()
	return store.Shutdown(context.WithoutCancel(ctx))
}

// freeEndpoint tries an address before the files are read. One with no host is on loopback.
func freeEndpoint(endpoint string) (string, error) {
	host, port, err := net.SplitHostPort(endpoint)
	if err != nil {
		return "", err
	}
	host = cmp.Or(host, loopback)
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", err
	}
	_, port, err = net.SplitHostPort(listener.Addr().String())
	return net.JoinHostPort(host, port), cmp.Or(listener.Close(), err)
}

// fill stores the verdicts through an exporter on another port, so that the page never shows only some of the runs.
func fill(ctx context.Context, storing runstore.Config, judging *runfailure.Config, files []tracefile.File) (runs int, err error) {
	storing.Server.NetAddr.Endpoint = net.JoinHostPort(loopback, "0")
	// Files have no request headers to tell tenants by.
	judging.MetadataKeys = nil
	judging.MaxTrajectory = cmp.Or(judging.MaxTrajectory, servedTrajectory)
	store, err := startExporter(ctx, runstore.NewFactory(), &storing)
	if err != nil {
		return 0, err
	}
	p := &pipeline{exporter: store}
	damage, err := p.judge(ctx, judging, files)
	if damage != nil {
		warnOf(damage)
	}
	return p.runs, cmp.Or(err, store.Shutdown(context.WithoutCancel(ctx)))
}
