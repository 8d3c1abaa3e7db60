package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/tracefile"
	"github.com/runfailure/runfailure/exporter/runreport"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/processor/runfailure"
)

type checkOptions struct {
	config, processor, format string
	failOn                    []string
	excerpts, explain         bool
}

func newCheckCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [flags] PATH...",
		Short: "Give a verdict on each agent run in trace files",
		Long: `Give a verdict on each agent run in trace files, as the collector would.

` + pathHelp + `

Exits 1 if a run matches --fail-on, 2 if the input is bad or holds no run, and else 0.`,
		Example: `  runfailure check traces/
  runfailure check --explain --excerpts trace.json
  runfailure check --config collector.yaml --format junit traces/ > junit.xml`,
		Args: needPaths,
		RunE: func(command *cobra.Command, paths []string) error { return options.run(command.Context(), paths) },
	}
	flags := command.Flags()
	flags.StringVar(&options.config, "config", "", "a collector's YAML `file`, for its run_failure settings")
	flags.StringVar(&options.processor, "processor", "", "the `id` to use if --config has several, such as run_failure/prod")
	flags.StringVar(&options.format, "format", string(runreport.FormatText), "text, json (one object a line) or junit")
	flags.StringSliceVar(&options.failOn, "fail-on", report.DefaultFailOn(), "the `verdicts` and reasons that make the exit code 1; may be empty")
	flags.BoolVar(&options.excerpts, "excerpts", false, "show targets and error messages, which may be sensitive")
	flags.BoolVar(&options.explain, "explain", false, "show how each call and tool was read")
	return command
}

func (o *checkOptions) run(ctx context.Context, paths []string) error {
	failOn, err := report.ParseSelection(o.failOn)
	if err != nil {
		return fmt.Errorf("--fail-on: %w", err)
	}
	reporting := &runreport.Config{Format: runreport.Format(o.format), Explain: o.explain, FailOn: o.failOn}
	if failOn.Empty() {
		// The job then leaves the decision to whatever reads the JUnit file.
		reporting.FailOn = report.DefaultFailOn()
	}
	if err = reporting.Validate(); err != nil {
		return fmt.Errorf("--%w", err)
	}
	judging, err := o.processorConfig(ctx)
	if err != nil {
		return err
	}
	files, err := tracefile.Find(paths)
	if err != nil {
		return err
	}

	ctx, audit := classify.WithAudit(ctx)
	p, err := startPipeline(ctx, judging, reporting, failOn)
	if err != nil {
		return err
	}
	read, err := readInput(ctx, files, &p.earlier, tracefile.Consumer{
		Traces: func(traces ptrace.Traces) error { return p.processor.ConsumeTraces(ctx, traces) },
		Logs:   func(logs plog.Logs) error { return p.logs.ConsumeLogs(ctx, logs) },
	})
	if err = errors.Join(err, p.finish(ctx), read.problems); err == nil && p.runs > 0 {
		for _, warning := range idleRules(judging.Tools, audit) {
			warn(warning)
		}
	}
	switch {
	case err != nil:
		return err
	case read.spans == 0:
		return errors.New("no agent run: the input holds no spans")
	case p.runs == 0:
		return fmt.Errorf("no agent run in %s: none is an agent, LLM or tool span of a known framework (see docs/frameworks.md)", vocab.Count(read.spans, "span"))
	case p.failed:
		return errRunsFailed
	}
	return nil
}

func (o *checkOptions) processorConfig(ctx context.Context) (*runfailure.Config, error) {
	config := runfailure.NewFactory().CreateDefaultConfig().(*runfailure.Config)
	if o.config != "" {
		if err := loadProcessorConfig(ctx, o.config, o.processor, config); err != nil {
			return nil, fmt.Errorf("%s: %w", o.config, err)
		}
	} else if o.processor != "" {
		return nil, errors.New("--processor needs --config")
	}
	config.Excerpts = config.Excerpts || o.excerpts
	if o.explain {
		config.MaxTrajectory = config.MaxCallsPerRun
	}
	return config, nil
}
