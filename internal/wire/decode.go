package wire

import (
	"errors"
	"iter"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// IsVerdict reports whether a span is a verdict span. It looks at the name
// first, so it costs next to nothing on other spans.
func IsVerdict(span ptrace.Span) bool {
	if !strings.HasPrefix(span.Name(), spanNamePrefix) {
		return false
	}
	_, ok := span.Attributes().Get(AttrVerdict)
	return ok
}

// VerdictSpans yields the verdict spans of a batch, each with its resource.
func VerdictSpans(traces ptrace.Traces) iter.Seq2[pcommon.Resource, ptrace.Span] {
	return spansWhere(traces, IsVerdict)
}

func spansWhere(traces ptrace.Traces, wanted func(ptrace.Span) bool) iter.Seq2[pcommon.Resource, ptrace.Span] {
	return func(yield func(pcommon.Resource, ptrace.Span) bool) {
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					if wanted(span) && !yield(resource.Resource(), span) {
						return
					}
				}
			}
		}
	}
}

// DecodeReport reads the report on a verdict span.
func DecodeReport(span ptrace.Span) (report.Report, error) {
	return decodeReport(span, mapping{attrs: span.Attributes(), reading: true})
}

func decodeReport(span ptrace.Span, m mapping) (report.Report, error) {
	r := report.Report{Evidence: []report.Failure{}}
	reportFields(&m, &r)
	r.Verdict, r.Attributes = knownVerdict(r.Verdict), copiedAttributes(span.Attributes())
	for _, event := range span.Events().All() {
		m.attrs = event.Attributes()
		switch event.Name() {
		case m.name(eventFailure):
			var failure report.Failure
			failureFields(&m, &failure)
			r.Evidence = append(r.Evidence, failure)
		case m.name(eventProblem):
			var detail report.ProblemDetail
			problemFields(&m, &detail)
			r.ProblemDetails = append(r.ProblemDetails, detail)
		case m.name(eventCall):
			var call report.Call
			callFields(&m, &call)
			r.Trajectory.Calls = append(r.Trajectory.Calls, call)
		}
	}
	switch {
	case m.err != nil:
		return r, m.err
	case r.Verdict == vocab.VerdictNone || r.Run.ID == "":
		return r, errors.New("the span has no " + AttrVerdict + " or no " + AttrRunID)
	case len(r.Writes.Tools) != len(r.Writes.Counts):
		return r, errors.New(Prefix + "writes.tools and .counts differ in length")
	}
	return r, nil
}

// copiedAttributes reads the user's attributes under their own keys, so that whatever
// redacts those on the way also redacts the report.
func copiedAttributes(attrs pcommon.Map) map[string]string {
	var copied map[string]string
	for key, value := range attrs.All() {
		if strings.HasPrefix(key, Prefix) {
			continue
		}
		if copied == nil {
			copied = map[string]string{}
		}
		copied[key] = value.AsString()
	}
	return copied
}
