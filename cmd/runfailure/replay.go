package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/otlpclient"
	"github.com/runfailure/runfailure/cmd/runfailure/internal/replay"
	"github.com/runfailure/runfailure/cmd/runfailure/internal/tracefile"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type replayOptions struct {
	sendOptions
	idAttributes []string
	retryFor     time.Duration
	keep         bool
}

func newReplayCommand() *cobra.Command {
	var options replayOptions
	command := &cobra.Command{
		Use:   "replay [flags] PATH...",
		Short: "Send trace files to an OTLP endpoint with fresh ids and times",
		Long: `Send trace files to an OTLP endpoint, as new runs that start now, or unchanged with --keep.

` + pathHelp + `

Exits 0 if every span was accepted, 1 if the endpoint failed, and 2 for bad input.`,
		Example: "  runfailure replay --endpoint 127.0.0.1:4318 testdata/frameworks/mastra",
		Args:    needPaths,
		RunE:    func(command *cobra.Command, paths []string) error { return options.run(command.Context(), paths) },
	}
	options.addFlags(command)
	flags := command.Flags()
	flags.StringSliceVar(&options.idAttributes, "id-attribute", nil, "a `key` that your run_id setting reads, to be made fresh too; may be repeated")
	flags.BoolVar(&options.keep, "keep", false, "send ids and times unchanged, to backfill")
	flags.DurationVar(&options.retryFor, "retry-for", time.Minute, "how long to retry a request that may yet succeed")
	return command
}

func (o *replayOptions) run(ctx context.Context, paths []string) error {
	client, err := o.client(o.retryFor)
	if err != nil {
		return err
	}
	defer client.Close()
	files, err := tracefile.Find(paths)
	if err != nil {
		return err
	}
	recording, err := replay.NewRecording(o.idAttributes)
	if err != nil {
		return err
	}
	defer recording.Close()
	read, err := readInput(ctx, files, nil, tracefile.Consumer{Traces: recording.Add, Logs: recording.AddLogs})
	if err != nil {
		return err
	}
	if read.spans+read.logRecords == 0 {
		return cmp.Or(read.problems, errors.New("the input holds no spans"))
	}

	to := &delivery{client: client, spans: newProgress("Sent", int64(read.spans), spans)}
	if o.keep {
		err = recording.Play(ctx, to)
	} else {
		err = recording.PlayFresh(ctx, time.Now(), to)
	}
	to.spans.clear()
	if to.noLogs != nil {
		warn(fmt.Sprintf("left out %s, so some verdicts may be unknown: %v", vocab.Count(read.logRecords-to.logRecords, "log record"), to.noLogs))
	}
	if err == nil {
		sent := fmt.Sprintf("Sent %s in %s", spans(to.spans.done), vocab.Count(recording.Traces(), "trace"))
		if to.logRecords > 0 {
			sent += ", and " + vocab.Count(to.logRecords, "log record")
		}
		fmt.Println(sent)
	}
	return errors.Join(read.problems, err)
}

func spans(n int64) string { return vocab.Count(n, "span") }

// delivery counts what an endpoint has taken.
type delivery struct {
	client     *otlpclient.Client
	spans      *progress
	logRecords int
	// noLogs is why the endpoint gets spans alone, as one with no logs pipeline does.
	noLogs error
}

func (d *delivery) Send(ctx context.Context, traces ptrace.Traces) error {
	if err := d.client.Send(ctx, traces); err != nil {
		return d.stopped(err)
	}
	d.spans.add(traces.SpanCount())
	return nil
}

func (d *delivery) SendLogs(ctx context.Context, logs plog.Logs) error {
	if d.noLogs != nil {
		return nil //nolint:nilerr // It is a warning at the end.
	}
	switch err := d.client.SendLogs(ctx, logs); {
	case err == nil:
		d.logRecords += logs.LogRecordCount()
	case errors.Is(err, otlpclient.ErrNoLogs) && d.spans.total > 0:
		d.noLogs = err
	default:
		return d.stopped(err)
	}
	return nil
}

func (d *delivery) stopped(err error) error {
	return deliveryError{fmt.Errorf("stopped after %d of %s: %w", d.spans.done, spans(d.spans.total), err)}
}
