package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/tracefile"
	"github.com/runfailure/runfailure/internal/wire"
)

const (
	pathHelp = `A PATH is a file, a folder, or - for standard input. Files may hold OTLP spans
and logs, an export from Jaeger, Tempo, Phoenix, Langfuse or LangSmith, or the
output of Python's console exporter, and may be compressed.`

	maxSkippedNames = 3
)

func needPaths(command *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return fmt.Errorf("name a trace file, a folder, or - for standard input; see %s --help", command.CommandPath())
	}
	return nil
}

// input is what reading the files came to.
type input struct {
	spans, logRecords int
	// problems names what could not be read. It is reported after the rest has been used.
	problems error
}

// readInput drops verdict spans, after noting them in earlier unless that is nil.
func readInput(ctx context.Context, files []tracefile.File, earlier *earlierVerdicts, consume tracefile.Consumer) (input, error) {
	var read input
	progress := newProgress("Reading", totalSize(files), megabytes)
	reader := tracefile.Reader{Stdin: os.Stdin, Progress: progress.add}
	result, err := reader.Read(ctx, files, tracefile.Consumer{
		Traces: func(traces ptrace.Traces) error {
			if earlier != nil {
				earlier.note(traces)
			}
			dropVerdicts(traces)
			read.spans += traces.SpanCount()
			return consume.Traces(traces)
		},
		Logs: func(logs plog.Logs) error {
			read.logRecords += logs.LogRecordCount()
			return consume.Logs(logs)
		},
	})
	progress.clear()
	if len(result.Skipped) > 0 {
		warn("skipped files that hold no traces: " + abridge(result.Skipped))
	}
	for _, warning := range result.Warnings {
		warn(warning.Error())
	}
	read.problems = errors.Join(result.Problems...)
	return read, err
}

// dropVerdicts removes the verdicts and checkpoint answers of a collector that wrote the file. Its runs are judged anew.
func dropVerdicts(traces ptrace.Traces) {
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			scope.Spans().RemoveIf(func(span ptrace.Span) bool { return wire.IsVerdict(span) || wire.IsCheckpoint(span) })
		}
	}
}

// totalSize is 0 when it is not known.
func totalSize(files []tracefile.File) (total int64) {
	for _, file := range files {
		if file.Stream {
			return 0
		}
		total += file.Size
	}
	return total
}

func abridge(names []string) string {
	if len(names) <= maxSkippedNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxSkippedNames], ", "), len(names)-maxSkippedNames)
}
