package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/census"
	"github.com/runfailure/runfailure/cmd/runfailure/internal/tracefile"
	"github.com/runfailure/runfailure/exporter/runreport"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/show/render"
	"github.com/runfailure/runfailure/processor/runfailure"
)

type checkOptions struct {
	judgeOptions
	format                 string
	failOn, only, baseline []string
	explain, problems      bool
}

func newCheckCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [flags] PATH...",
		Short: "Give a verdict on each agent run in trace files",
		Long: `Give a verdict on each agent run in trace files, as the collector would.

` + pathHelp + `

Exits 1 if a run matches --fail-on, 2 if the input is bad or holds no run, and else 0.
With --baseline, only a problem that is new or more frequent makes it 1.`,
		Example: `  runfailure check traces/
  runfailure check --explain --excerpts trace.json
  runfailure check --problems --baseline traces/main traces/branch
  runfailure check --config collector.yaml --format junit traces/ > junit.xml`,
		Args: needPaths,
		RunE: func(command *cobra.Command, paths []string) error { return options.run(command.Context(), paths) },
	}
	options.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&options.format, "format", string(runreport.FormatText), "text, json (one object a line) or junit")
	flags.StringSliceVar(&options.failOn, "fail-on", report.DefaultFailOn(), "the `verdicts` and reasons that make the exit code 1; may be empty")
	flags.StringSliceVar(&options.only, "only", nil, "print only the runs with these `verdicts` or reasons; totals stay whole")
	flags.BoolVar(&options.explain, "explain", false, "show how each call and tool was read")
	flags.BoolVar(&options.problems, "problems", false, "print problems in place of runs")
	flags.StringArrayVar(&options.baseline, "baseline", nil, "a `PATH` of earlier traces to compare with; may be repeated")
	return command
}

func (o *checkOptions) run(ctx context.Context, paths []string) error {
	failOn, only, err := o.validate(paths)
	if err != nil {
		return err
	}
	config, err := o.processorConfig(ctx)
	if err != nil {
		return err
	}
	files, err := tracefile.Find(paths)
	if err != nil {
		return err
	}
	baseline, err := o.judgeBaseline(ctx, config, failOn)
	if err != nil {
		return fmt.Errorf("--baseline: %w", err)
	}

	current, failed := census.New(failOn), false
	p := &pipeline{observe: func(r *report.Report) {
		current.Add(r)
		failed = failed || failOn.Matches(r)
	}}
	ctx, audit := classify.WithAudit(ctx)
	damage, err := o.judgeAndPrint(ctx, p, config, files)
	if err != nil {
		return err
	}
	summary := current.Summary(baseline)
	if baseline != nil {
		failed = slices.ContainsFunc(summary.Problems, func(p render.ProblemCount) bool { return p.Fails })
	}
	if err = errors.Join(o.printProblems(&summary, only), damage); err != nil {
		return err
	}
	for _, warning := range idleRules(config.Tools, audit) {
		warn(warning)
	}
	if failed {
		return errRunsFailed
	}
	return nil
}

func (o *checkOptions) validate(paths []string) (failOn, only report.Selection, err error) {
	if failOn, err = report.ParseSelection(o.failOn); err != nil {
		return failOn, only, fmt.Errorf("--fail-on: %w", err)
	}
	if only, err = report.ParseSelection(o.only); err != nil {
		return failOn, only, fmt.Errorf("--only: %w", err)
	}
	if failOn.Empty() {
		// The job then leaves the decision to whatever reads the JUnit file.
		o.failOn = report.DefaultFailOn()
	}
	switch err = o.reporting().Validate(); {
	case err != nil:
		err = fmt.Errorf("--%w", err)
	case o.problems && o.explain:
		err = errors.New("--explain describes runs, which --problems leaves out: use one of them")
	case slices.Contains(o.baseline, tracefile.StdinPath) && slices.Contains(paths, tracefile.StdinPath):
		err = errors.New("--baseline: standard input can be read only once")
	}
	return failOn, only, err
}

func (o *checkOptions) reporting() *runreport.Config {
	return &runreport.Config{Format: runreport.Format(o.format), Explain: o.explain, FailOn: o.failOn, Only: o.only}
}

// judgeBaseline returns nil if there is none. A damaged one is refused, since it could excuse a problem or invent one.
func (o *checkOptions) judgeBaseline(ctx context.Context, config *runfailure.Config, failOn report.Selection) (*census.Census, error) {
	if len(o.baseline) == 0 {
		return nil, nil
	}
	files, err := tracefile.Find(o.baseline)
	if err != nil {
		return nil, err
	}
	baseline := census.New(failOn)
	damage, err := (&pipeline{observe: baseline.Add}).judge(ctx, config, files)
	return baseline, cmp.Or(err, damage)
}

func (o *checkOptions) judgeAndPrint(ctx context.Context, p *pipeline, config *runfailure.Config, files []tracefile.File) (damage, err error) {
	if o.problems {
		return p.judge(ctx, config, files)
	}
	if o.explain {
		config.MaxTrajectory = config.MaxCallsPerRun
	}
	printer, err := startExporter(ctx, runreport.NewFactory(), o.reporting())
	if err != nil {
		return nil, err
	}
	p.exporter = printer
	damage, err = p.judge(ctx, config, files)
	return damage, cmp.Or(err, printer.Shutdown(ctx))
}

// printProblems prints them in place of the runs, or after the runs to explain a comparison.
func (o *checkOptions) printProblems(summary *render.ProblemSummary, only report.Selection) error {
	summary.Only = only
	switch format := runreport.Format(o.format); {
	case !o.problems && len(o.baseline) == 0:
		return nil
	case !o.problems && format != runreport.FormatText:
		return summary.WriteText(os.Stderr, render.ColorFor(os.Stderr))
	case format == runreport.FormatJSON:
		return summary.WriteJSON(os.Stdout)
	case format == runreport.FormatJUnit:
		return summary.WriteJUnit(os.Stdout)
	case !o.problems:
		fmt.Print("\nCompared with the baseline\n\n")
	}
	return summary.WriteText(os.Stdout, render.ColorFor(os.Stdout))
}
