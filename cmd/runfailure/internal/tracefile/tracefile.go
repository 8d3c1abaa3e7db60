// Package tracefile reads trace files in the forms that people have them in.
// It tells a form by its content, and holds only a batch of spans at a time.
package tracefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Consumer takes over each batch. Its error ends the reading.
type Consumer struct {
	Traces func(ptrace.Traces) error
	Logs   func(plog.Logs) error
}

// Reader reads files one after another.
type Reader struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Progress, if set, is told the size of each piece read, before decompression.
	Progress func(bytes int)
}

// Result lists what could not be read. Everything else was.
type Result struct {
	// Problems name a file and, where it has lines, the line.
	Problems []error
	// Skipped names the files that hold metrics, and those in folders that hold anything but traces.
	Skipped []string
	// Warnings say what else was passed over. They name each kind of file once.
	Warnings []error
}

// Read passes the spans and log records of the files to consume, in order. It fails only if
// ctx or consume does.
func (r Reader) Read(ctx context.Context, files []File, consume Consumer) (Result, error) {
	var result Result
	for _, file := range files {
		d := decoder{consume: consume}
		r.decode(ctx, file, &d)
		if err := errors.Join(d.refusal, ctx.Err()); err != nil {
			return result, err
		}
		result.add(file, &d)
	}
	return result, nil
}

func (r *Result) add(file File, d *decoder) {
	// Metrics come from the same exporter as spans, and so are often named with them.
	onlyMetrics := d.sawMetrics && d.problems.count() == 0
	if (file.inFolder || onlyMetrics) && d.foreign(file.promisesJSON()) {
		r.Skipped = append(r.Skipped, file.name())
		kind := d.otherKind()
		if kind != nil && !slices.ContainsFunc(r.Warnings, func(warning error) bool { return errors.Is(warning, kind) }) {
			r.Warnings = append(r.Warnings, withName(file.name(), kind))
		}
		return
	}
	if d.sawConsole && d.problems.count() > d.damage.count() {
		r.Warnings = append(r.Warnings, withName(file.name(), errors.New("passed over other output between the spans")))
	}
	for _, problem := range d.all() {
		r.Problems = append(r.Problems, withName(file.name(), problem))
	}
}

func (r Reader) decode(ctx context.Context, file File, d *decoder) {
	source := r.Stdin
	if file.Path != StdinPath {
		opened, err := os.Open(file.Path)
		if err != nil {
			d.note(err)
			return
		}
		defer opened.Close()
		source = opened
	}
	d.stream(&watchedReader{ctx, source, r.Progress}, 0)
}

type watchedReader struct {
	ctx      context.Context
	source   io.Reader
	progress func(int)
}

func (w *watchedReader) Read(into []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.source.Read(into)
	if w.progress != nil {
		w.progress(n)
	}
	return n, err
}

// withName puts a file's name in front of an error, once.
func withName(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
