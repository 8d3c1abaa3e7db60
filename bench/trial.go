package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/runfailure/runfailure/bench/load"
)

const requestTimeout = 30 * time.Second

// measurement is one scenario's cost in one round.
type measurement struct {
	// cpuMicros is user and system time a span, from the first request to the exit.
	cpuMicros, peakMiB float64
	spans, judged      int
	sending            time.Duration
}

// trial is one scenario, ready to be measured.
type trial struct {
	scenario
	traffic   *load.Load
	sink      *sink
	collector *collector
}

// run measures the wave's scenarios once. All start up before any is measured.
func (w wave) run(ctx context.Context, o options, round int) ([]measurement, error) {
	trials := make([]*trial, 0, len(w))
	defer func() {
		for _, t := range trials {
			t.collector.close()
			t.sink.close()
		}
	}()
	for _, s := range w {
		t, err := startTrial(ctx, o, s, round)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		trials = append(trials, t)
	}

	measured := make([]measurement, len(w))
	group, ctx := errgroup.WithContext(ctx)
	for i, t := range trials {
		// Spread over one request interval, so that the collectors do not all wake at once.
		offset := timeFor(batchSpans, o.rate) * time.Duration(i) / time.Duration(len(w))
		group.Go(func() (err error) {
			if measured[i], err = t.measure(ctx, offset, o.drain); err != nil {
				return fmt.Errorf("%s: %w\n%s", t.name, err, t.collector.logTail())
			}
			return nil
		})
	}
	return measured, group.Wait()
}

func startTrial(ctx context.Context, o options, s scenario, round int) (t *trial, err error) {
	t = &trial{scenario: s}
	if t.traffic, err = s.load(o, uint64(round)); err != nil {
		return nil, err
	}
	if t.sink, err = startSink(); err != nil {
		return nil, err
	}
	settings := collectorSettings{binary: o.collector, configs: s.configs, sink: t.sink.addr}
	if o.profiles != "" {
		settings.profile = filepath.Join(o.profiles, fmt.Sprintf("%s.%d.pprof", s.name, round))
	}
	if t.collector, err = startCollector(ctx, settings); err != nil {
		t.sink.close()
		return nil, err
	}
	return t, nil
}

// measure sends the load and stops the collector as soon as all of it is
// through, so each pipeline is charged for its whole work and for no idling.
func (t *trial) measure(ctx context.Context, offset, drain time.Duration) (m measurement, err error) {
	before, err := t.collector.cpu()
	if err != nil {
		return m, err
	}
	start := time.Now().Add(offset)
	if m.spans, err = send(ctx, t.collector.addr, t.traffic, start); err != nil {
		return m, err
	}
	m.sending = time.Since(start)
	if t.judges() {
		m.judged = t.traffic.Runs
	}
	ctx, cancel := context.WithTimeout(ctx, drain)
	defer cancel()
	if err = t.sink.await(ctx, m.spans, m.judged); err != nil {
		return m, err
	}
	if m.peakMiB, err = t.collector.peakMiB(); err != nil {
		return m, err
	}
	after, err := t.collector.stop()
	if err != nil {
		return m, err
	}
	m.cpuMicros = float64((after - before).Microseconds()) / float64(m.spans)
	return m, t.sink.check(m.spans, m.judged)
}

// send paces requests from start on, one at a time and without retries, and returns the number of spans and log records.
func send(ctx context.Context, addr string, traffic *load.Load, start time.Time) (spans int, err error) {
	conn, err := grpc.NewClient(addr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	for batch := traffic.Next(); batch.Len() > 0; batch = traffic.Next() {
		if err := sleep(ctx, time.Until(start.Add(timeFor(spans, traffic.Rate)))); err != nil {
			return spans, err
		}
		if err := export(ctx, conn, batch); err != nil {
			return spans, fmt.Errorf("after %d spans: %w", spans, err)
		}
		spans += batch.Len()
	}
	return spans, nil
}

func export(ctx context.Context, conn *grpc.ClientConn, batch load.Batch) (err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if batch.Logs.LogRecordCount() > 0 {
		_, err = plogotlp.NewGRPCClient(conn).Export(ctx, plogotlp.NewExportRequestFromLogs(batch.Logs))
	}
	if err == nil && batch.SpanCount() > 0 {
		_, err = ptraceotlp.NewGRPCClient(conn).Export(ctx, ptraceotlp.NewExportRequestFromTraces(batch.Traces))
	}
	return err
}

func timeFor(spans, rate int) time.Duration {
	return time.Duration(spans) * time.Second / time.Duration(rate)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
