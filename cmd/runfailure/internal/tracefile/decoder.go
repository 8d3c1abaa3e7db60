package tracefile

import (
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	// maxItemBytes bounds what has to be in memory whole: a span, or a protobuf message.
	maxItemBytes = 256 << 20
	maxProblems  = 10
)

var (
	errNotTraces = errors.New("not trace data: expected OTLP as JSON or protobuf, or an export from Jaeger or Tempo")
	errSyntax    = errors.New("not valid JSON")
	errCutOff    = errors.New("cut off")
	errTooLarge  = fmt.Errorf("a single item is larger than %d MiB", maxItemBytes>>20)
)

// decoder holds the state of reading one file.
type decoder struct {
	consume Consumer
	// refusal is the error of consume, which ends the reading.
	refusal error

	sawTraces bool
	// unreadable is set by a problem that even a file of another kind should not have.
	unreadable bool
	badSyntax  bool
	problems   []error
	unlisted   int
}

// lineError is a problem at a line of a text file.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }
func (e *lineError) Unwrap() error { return e.err }

func (d *decoder) emit(traces ptrace.Traces) {
	d.sawTraces = true
	if d.refusal == nil && traces.SpanCount() > 0 {
		d.refusal = d.consume.Traces(traces)
	}
}

func (d *decoder) emitLogs(logs plog.Logs) {
	d.sawTraces = true
	if d.refusal == nil && logs.LogRecordCount() > 0 {
		d.refusal = d.consume.Logs(logs)
	}
}

func (d *decoder) note(problem error) {
	_, inText := errors.AsType[*lineError](problem)
	switch {
	case errors.Is(problem, errNotTraces):
	case inText:
		d.badSyntax = true
	default:
		d.unreadable = true
	}
	if len(d.problems) == maxProblems {
		// The last place goes to the latest problem, which tells whether the file is cut off.
		d.problems = d.problems[:maxProblems-1]
		d.unlisted++
	}
	d.problems = append(d.problems, problem)
}

// foreign reports whether the file holds something else, as opposed to damaged traces.
func (d *decoder) foreign(promisesJSON bool) bool {
	damaged := d.unreadable || d.badSyntax && promisesJSON
	return !d.sawTraces && !damaged
}

func (d *decoder) report(name string) []error {
	problems := d.problems
	switch {
	case len(problems) > 1 && !d.sawTraces && !d.unreadable:
		problems = problems[:1]
	case d.unlisted > 0:
		problems = append(problems, fmt.Errorf("and %d more problems", d.unlisted))
	}
	named := make([]error, len(problems))
	for i, problem := range problems {
		named[i] = withName(name, problem)
	}
	return named
}
