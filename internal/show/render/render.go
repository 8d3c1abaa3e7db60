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

// NewJSON returns a Printer that writes one object a line.
func NewJSON(out io.Writer) Printer { return jsonLines{out} }

type jsonLines struct{ out io.Writer }

func (j jsonLines) Print(r *report.Report) (Withdraw, error) {
	line, err := json.Marshal(r)
	if err != nil {
		return nil, &UnprintableError{err}
	}
	_, err = io.WriteString(j.out, Escape(string(line))+"\n")
	// Readers of JSON have the revision and the superseded ids.
	return func() error { return nil }, err
}

func (jsonLines) Close() error { return nil }

// UnprintableError blames the report, such as for a NaN, and not the writer.
type UnprintableError struct{ error }
