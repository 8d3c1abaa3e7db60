// Package render prints reports as text, JSON lines or JUnit XML. No control
// character from a report reaches its output.
package render

import (
	"encoding/json"
	"io"

	"github.com/runfailure/runfailure/internal/model/report"
)

// Printer writes reports in one format. It is not safe for concurrent use.
type Printer interface {
	// Print returns a function that takes the report out of the closing totals,
	// for when a later revision replaces it.
	Print(r *report.Report) (Withdraw, error)
	// Close writes what ends the output, and leaves the writer open.
	Close() error
}

// Withdraw takes back a printed report. Call it at most once, before Close.
type Withdraw func() error

// shows reports whether a run is listed. An empty selection lists all.
func shows(only report.Selection, r *report.Report) bool { return only.Empty() || only.Matches(r) }

// NewJSON returns a Printer that writes one object a line, for all runs if only is empty.
func NewJSON(out io.Writer, only report.Selection) Printer { return jsonLines{out, only} }

type jsonLines struct {
	out  io.Writer
	only report.Selection
}

func (j jsonLines) Print(r *report.Report) (_ Withdraw, err error) {
	if shows(j.only, r) {
		err = writeJSONLine(j.out, r)
	}
	// Readers of JSON have the revision and the superseded ids.
	return func() error { return nil }, err
}

func writeJSONLine[T report.Report | ProblemCount](out io.Writer, value *T) error {
	line, err := json.Marshal(value)
	if err != nil {
		return &UnprintableError{err}
	}
	_, err = io.WriteString(out, Escape(string(line))+"\n")
	return err
}

func (jsonLines) Close() error { return nil }

// UnprintableError blames the report, such as for a NaN, and not the writer.
type UnprintableError struct{ error }
