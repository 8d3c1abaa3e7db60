package page

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/api"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type runView struct {
	*report.Report
	Now  time.Time
	List place
	// AskedFor is set when the visitor came by another id than the run's.
	AskedFor string
	// Outdated is set when spans have arrived that the verdict does not cover.
	Outdated bool
	Pinned   pinned
	Timeline timeline

	traceURL string
}

func (runView) template() string { return "run.html" }

func (p *pages) run(r request) (screen, error) {
	if strings.TrimSpace(r.here.id) == "" {
		return screen{}, invalidError{errors.New("id is empty")}
	}
	answer, err := p.store.Lookup(r.Context(), r.owner, r.here.id)
	if err != nil {
		return screen{}, err
	}
	if answer.State == store.StateUnseen {
		return p.search(r, strings.TrimSpace(r.here.id))
	}
	return p.show(r, r.here.id, answer)
}

// show takes the answer for an id that has been seen.
func (p *pages) show(r request, id string, answer store.Answer) (screen, error) {
	outcomes, err := filter.Enums[vocab.Outcome](r.query, "outcome")
	if err != nil {
		return screen{}, invalidError{err}
	}
	if answer.Report == nil {
		return noReport(r, id, answer), nil
	}
	checkpoints, err := p.store.DB.CheckpointsOf(r.Context(), r.owner, answer.Report)
	v := runView{
		Report: answer.Report, Now: r.now, List: r.here.List(), Outdated: answer.State == store.StatePending, Pinned: pin(answer.Report),
		Timeline: newTimeline(r.here.of(answer.Report.Run.ID), answer.Report, outcomes, checkpoints), traceURL: p.traceURL,
	}
	if id != v.Run.ID {
		v.AskedFor = id
	}
	return screen{status: http.StatusOK, Title: v.Verdict.String() + " " + vocab.ShortRun(v.Run.ID), view: v}, err
}

// spanLink has no URL when trace_url is not set, or the span's trace is not known.
type spanLink struct {
	ID  vocab.SpanID
	URL string
}

func (v runView) link(trace, span string) string {
	return strings.NewReplacer("{trace_id}", trace, "{span_id}", span).Replace(v.traceURL)
}

// Trace links to one of the run's traces.
func (v runView) Trace(id string) string { return v.link(id, "") }

// Span links to a span, which is in the run's own trace unless another is given.
func (v runView) Span(id vocab.SpanID, trace vocab.TraceID) spanLink {
	return spanLink{id, v.link(cmp.Or(trace, v.Run.TraceID).String(), id.String())}
}

// Untraced links to a span for which the report names no trace, if it can be in only one.
func (v runView) Untraced(id vocab.SpanID) spanLink {
	if len(v.Run.OtherTraces) > 0 || slices.ContainsFunc(v.Evidence, func(f report.Failure) bool { return !f.TraceID.IsZero() }) {
		return spanLink{ID: id}
	}
	return v.Span(id, v.Run.TraceID)
}

// RedoSpan links to the call that redid a failure. The first release did not record its trace.
func (v runView) RedoSpan(f report.Failure) spanLink {
	if f.RedoneByOffset == nil {
		return v.Untraced(f.RedoneBy)
	}
	return v.Span(f.RedoneBy, f.RedoneByTraceID)
}

// TraceURL opens the trace at the failure that matters most, if the viewer can.
func (v runView) TraceURL() string {
	switch f := v.Pinned.Failure; {
	case f != nil && v.Reason != vocab.ReasonLLMError:
		return v.Span(f.SpanID, f.TraceID).URL
	case !v.LLM.LastError.IsZero() && (v.Reason == vocab.ReasonLLMError || v.Failures.Total == 0):
		return v.Span(v.LLM.LastError, v.LLM.LastErrorTraceID).URL
	}
	return v.Trace(v.Run.TraceID.String())
}

// ReportURL is where the API has this run.
func (v runView) ReportURL() string { return api.RunLink(v.Run.ID) }

// Known describes the run's problems.
func (v runView) Known() []problem.Problem { return problem.Of(v.Report) }

// Listed is how many failures have an entry.
func (v runView) Listed() int64 { return int64(len(v.Evidence)) }

// Redo is the call that redid a failure. For a report of the first release, only the trajectory can say.
func (v runView) Redo(f report.Failure) *report.Call {
	if f.RedoneByOffset != nil {
		return &report.Call{Name: f.RedoneByTool, Offset: *f.RedoneByOffset}
	}
	i := slices.IndexFunc(v.Trajectory.Calls, func(c report.Call) bool { return c.SpanID == f.RedoneBy })
	if i < 0 {
		return nil
	}
	return &v.Trajectory.Calls[i]
}

// When says at what time a call began, from its offset.
func (v runView) When(offset float64) time.Time {
	return v.Run.Start.Add(time.Duration(offset * float64(time.Second)))
}
