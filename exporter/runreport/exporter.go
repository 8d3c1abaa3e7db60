package runreport

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/show/render"
	"github.com/runfailure/runfailure/internal/wire"
)

type reportExporter struct {
	config *Config
	logger *zap.Logger

	mu     sync.Mutex
	ledger *ledger
	// file is nil for standard output, and printer unless the exporter is running.
	file    *os.File
	printer render.Printer
}

func (e *reportExporter) start(context.Context, component.Host) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	out := os.Stdout
	if e.config.Path != "" {
		// Lines survive a restart, but a file holds only one XML document.
		mode := os.O_APPEND
		if e.config.Format == FormatJUnit {
			mode = os.O_TRUNC
		}
		if e.file, err = os.OpenFile(e.config.Path, os.O_WRONLY|os.O_CREATE|mode, 0o644); err != nil {
			return fmt.Errorf("path: %w", err)
		}
		out = e.file
	}
	e.printer, err = newPrinter(e.config, out)
	return err
}

func newPrinter(config *Config, out *os.File) (render.Printer, error) {
	failOn, failOnErr := report.ParseSelection(config.FailOn)
	only, onlyErr := report.ParseSelection(config.Only)
	if err := errors.Join(failOnErr, onlyErr); err != nil {
		return nil, err
	}
	switch config.Format {
	case FormatJSON:
		return render.NewJSON(out, only), nil
	case FormatJUnit:
		return render.NewJUnit(out, render.JUnitSettings{FailOn: failOn, Only: only, Explain: config.Explain})
	default:
		return render.NewText(out, render.TextSettings{Color: render.ColorFor(out), Only: only, Explain: config.Explain}), nil
	}
}

// consume fails only when the output does: a verdict span that cannot be read
// must not make a sender repeat, or give up on, the spans around it.
func (e *reportExporter) consume(_ context.Context, traces ptrace.Traces) error {
	for _, span := range wire.VerdictSpans(traces) {
		r, err := wire.DecodeReport(span)
		if err != nil {
			e.skip(span, err)
			continue
		}
		if err = e.print(&r); err != nil {
			if _, ok := errors.AsType[*render.UnprintableError](err); !ok {
				return err
			}
			e.skip(span, err)
		}
	}
	return nil
}

func (e *reportExporter) skip(span ptrace.Span, err error) {
	e.logger.Warn("Skipped a malformed verdict span",
		zap.Stringer("trace_id", span.TraceID()), zap.String("error", render.Escape(err.Error())))
}

func (e *reportExporter) print(r *report.Report) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.printer == nil {
		return errors.New("the exporter is not running")
	}
	return e.ledger.enter(r, e.printer)
}

func (e *reportExporter) shutdown(context.Context) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.printer != nil {
		err = e.printer.Close()
	}
	if e.file != nil {
		err = errors.Join(err, e.file.Close())
	}
	e.printer, e.file = nil, nil
	return err
}
