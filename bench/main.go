// Command bench measures what the built collector costs with runfailure and
// with its peers under the same load, and prints the ratios as Markdown.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

type options struct {
	collector, profiles     string
	captures, coding        string
	scenarios               string
	serial                  bool
	repeats                 int
	runs, open, calls, rate int
	drain                   time.Duration
}

// usual is the size of the agent load.
var usual = options{runs: 7000, open: 500, calls: 20, rate: 5000}

func main() {
	var o options
	flag.StringVar(&o.collector, "collector", "../bin/otelcol-runfailure", "the collector to measure")
	flag.StringVar(&o.captures, "captures", "../testdata/frameworks", "`folder` of framework captures")
	flag.StringVar(&o.coding, "coding", "../testdata/coding", "`folder` of coding agents' captures")
	flag.StringVar(&o.profiles, "profiles", "", "write a CPU profile of each collector to this `folder`, which adds to its cost")
	flag.StringVar(&o.scenarios, "scenarios", strings.Join(scenarioNames(), ","), "scenarios to run, with commas between")
	flag.BoolVar(&o.serial, "serial", false, "run one scenario at a time")
	flag.IntVar(&o.repeats, "repeats", 3, "times to run each scenario, each with its own seed")
	flag.IntVar(&o.runs, "runs", usual.runs, "agent runs to send; the other loads scale with it")
	flag.IntVar(&o.open, "open", usual.open, "runs interleaved at any time")
	flag.IntVar(&o.calls, "calls", usual.calls, "model and tool calls in a run")
	flag.IntVar(&o.rate, "rate", usual.rate, "spans a second")
	flag.DurationVar(&o.drain, "drain", time.Minute, "longest wait for the last spans and verdicts")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if err := o.prepare(); err != nil {
		return err
	}
	planned, err := plan(strings.Split(o.scenarios, ","), o.serial)
	if err != nil {
		return err
	}
	all := results{}
	for round := 1; round <= o.repeats; round++ {
		for _, w := range planned {
			measured, err := w.run(ctx, o, round)
			if err != nil {
				return err
			}
			for i, s := range w {
				m := measured[i]
				all[s.name] = append(all[s.name], m)
				fmt.Fprintf(os.Stderr, "round %d of %d  %-14s %8.2f µs a span %5.0f MiB   %d spans in %s, %d runs judged\n",
					round, o.repeats, s.name, m.cpuMicros, m.peakMiB, m.spans, m.sending.Round(time.Second), m.judged)
			}
		}
	}
	_, err = fmt.Print(all.markdown(o))
	return err
}

// prepare checks the options and makes paths absolute, since each collector has its own working directory.
func (o *options) prepare() (err error) {
	switch {
	case runtime.GOOS != "linux":
		return errors.New("measuring another process needs Linux")
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case min(o.repeats, o.runs, o.open, o.calls, o.rate) < 1:
		return errors.New("-repeats, -runs, -open, -calls and -rate must be positive")
	}
	if _, err = os.Stat(o.collector); err != nil {
		return fmt.Errorf("%w: run `make build` first", err)
	}
	if o.collector, err = filepath.Abs(o.collector); err != nil || o.profiles == "" {
		return err
	}
	if o.profiles, err = filepath.Abs(o.profiles); err != nil {
		return err
	}
	return os.MkdirAll(o.profiles, 0o750)
}
