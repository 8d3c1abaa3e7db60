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
	errNotTraces = errors.New("not trace data: expected OTLP as JSON or protobuf, or an export from Jaeger, Tempo, Phoenix, Langfuse or LangSmith")
	errSyntax    = errors.New("not valid JSON")
	errCutOff    = errors.New("cut off")
	errTooLarge  = fmt.Errorf("a single item is larger than %d MiB", maxItemBytes>>20)
)

// decoder holds the state of reading one file.
type decoder struct {
	consume Consumer
	// refusal is the error of consume, which ends the reading.
	refusal error

	sawTraces, sawMetrics bool
	// sawConsole makes strays the program's own output, between the spans that it printed.
	sawConsole bool
	// unreadable is set by a problem that even a file of another kind should not have.
	unreadable bool
	badSyntax  bool
	// problems holds all, and damage those that are not strays.
	problems, damage problemList
}

// problemList keeps the first problems and the latest, which tells whether the file is cut off.
type problemList struct {
	listed   []error
	unlisted int
}

func (l *problemList) add(problem error) {
	if len(l.listed) == maxProblems {
		l.listed = l.listed[:maxProblems-1]
		l.unlisted++
	}
	l.listed = append(l.listed, problem)
}

func (l *problemList) count() int { return len(l.listed) + l.unlisted }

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
	d.damage.add(problem)
	d.noteStray(problem)
}

// noteStray is for text that shows no sign of having been a span.
func (d *decoder) noteStray(problem error) {
	_, inText := errors.AsType[*lineError](problem)
	switch {
	case errors.Is(problem, errNotTraces):
	case inText:
		d.badSyntax = true
	default:
		d.unreadable = true
	}
	d.problems.add(problem)
}

// foreign reports whether the file holds something else, as opposed to damaged traces.
func (d *decoder) foreign(promisesJSON bool) bool {
	damaged := d.unreadable || d.badSyntax && promisesJSON
	return !d.sawTraces && !damaged
}

// otherKind is what a file without traces holds, or nil if that is not known.
func (d *decoder) otherKind() *otherKind {
	for _, problem := range d.problems.listed {
		if kind, ok := errors.AsType[*otherKind](problem); ok {
			return kind
		}
	}
	if d.sawMetrics {
		return otlpMetrics
	}
	return nil
}

// all lists what is wrong with the file.
func (d *decoder) all() []error {
	problems := d.problems
	if d.sawConsole {
		problems = d.damage
	}
	switch kind := d.otherKind(); {
	case len(problems.listed) > 1 && !d.sawTraces && kind != nil:
		return []error{kind}
	case len(problems.listed) > 1 && !d.sawTraces && !d.unreadable:
		return problems.listed[:1]
	case problems.unlisted > 0:
		return append(problems.listed, fmt.Errorf("and %d more problems", problems.unlisted))
	}
	return problems.listed
}
