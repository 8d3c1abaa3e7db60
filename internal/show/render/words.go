package render

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const indent = "  "

// join leaves out empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func cause(c vocab.Cause, exitCode int64) string {
	if c == vocab.CauseExitCode && exitCode != 0 {
		return c.Words(exitCode)
	}
	return c.String()
}

// diagnosis says what kind of trouble a failure was, as far as that is known.
func diagnosis(category vocab.Category, httpStatus int64, errorType string) string {
	return strings.Join(vocab.Diagnosis(category, httpStatus, errorType), ", ")
}

// trouble is the sign of a failure, then its diagnosis.
func trouble(f *report.Failure) string {
	category := f.Category
	if category.String() == f.Cause.String() {
		category = vocab.CategoryNone
	}
	return join(": ", cause(f.Cause, f.ExitCode), diagnosis(category, f.HTTPStatus, f.ErrorType))
}

func owner(r *report.Report) string {
	return Escape(join("/", r.Run.Service, r.Run.Agent))
}

// attributes yields the user's attributes in the order of their names, safe to print.
func attributes(r *report.Report) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
			if !yield(Escape(name), Escape(r.Attributes[name])) {
				return
			}
		}
	}
}

func describeAttributes(r *report.Report) string {
	var pairs []string
	for name, value := range attributes(r) {
		pairs = append(pairs, name+"="+value)
	}
	return strings.Join(pairs, "  ")
}
