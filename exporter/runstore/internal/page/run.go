package page

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const maxSuggestions = 20

type runView struct {
	*report.Report
	Now  time.Time
	List place
	// AskedFor is set when the visitor came by another id than the run's.
	AskedFor string
	// Outdated is set when spans have arrived that the verdict does not cover.
	Outdated bool
	Timeline timeline

	traceURL string
}

func (runView) template() string { return "run.html" }

func (p *pages) run(r request) (screen, error) {
	id := r.query.Get("id")
	outcomes, err := filter.Enums[vocab.Outcome](r.query, "outcome")
	if strings.TrimSpace(id) == "" {
		err = errors.New("id is empty")
	}
	if err != nil {
		return screen{}, invalidError{err}
	}
	answer, err := p.store.Lookup(r.Context(), r.owner, id)
	if err != nil {
		return screen{}, err
	}
	if answer.Report == nil {
		return p.noReport(r, id, answer)
	}
	v := runView{
		Report: answer.Report, Now: r.now, List: place{path: listPath}, Outdated: answer.State == store.StatePending,
		Timeline: newTimeline(answer.Report, outcomes), traceURL: p.traceURL,
	}
	if id != v.Run.ID {
		v.AskedFor = id
	}
	return screen{status: http.StatusOK, Title: v.Verdict.String() + " " + vocab.ShortRun(v.Run.ID), view: v}, nil
}

func (p *pages) noReport(r request, id string, answer store.Answer) (screen, error) {
	switch answer.State {
	case store.StatePending:
		s := message{
			Heading: "No verdict yet", ID: id,
			Text: "Spans of this run have arrived. It is judged once it has ended or gone quiet. This page reloads by itself.",
		}.screen(http.StatusAccepted)
		s.Refresh = true
		return s, nil
	case store.StateAmbiguous:
		return message{Heading: "This trace holds several runs", ID: id, Text: "Each has its own verdict.", Runs: answer.Candidates}.screen(http.StatusConflict), nil
	default:
		similar, err := p.store.DB.WithPrefix(r.Context(), r.owner, strings.TrimSpace(id), maxSuggestions)
		m := message{Heading: "No run with this id", ID: id, Text: "None of its spans has been seen here, or it is no longer kept."}
		if len(similar) > 0 {
			m = message{Heading: "Runs whose id starts like this", ID: id, Text: "No run has exactly this id.", Runs: similar}
		}
		return m.screen(http.StatusNotFound), err
	}
}

// spanLink has no URL when trace_url is not set.
type spanLink struct {
	ID  vocab.SpanID
	URL string
}

// Span links to a span, which is in the run's own trace unless another is given.
func (v runView) Span(id vocab.SpanID, trace ...vocab.TraceID) spanLink {
	span := ""
	if !id.IsZero() {
		span = id.String()
	}
	in := cmp.Or(append(trace, v.Run.TraceID)...)
	return spanLink{id, strings.NewReplacer("{trace_id}", in.String(), "{span_id}", span).Replace(v.traceURL)}
}

// TraceURL opens the trace at the last failure, if the viewer can.
func (v runView) TraceURL() string { return v.Span(cmp.Or(v.Tool.LastError, v.LLM.LastError)).URL }

// ReportURL is where the API has this run.
func (v runView) ReportURL() string { return "api/v1/runs/" + url.PathEscape(v.Run.ID) }

// LastFailure is nil when no tool call failed, or the evidence is turned off.
func (v runView) LastFailure() *report.Failure {
	// Calls without a span share the id of the reply that asked for them; the first listed is the worst.
	i := slices.IndexFunc(v.Evidence, func(f report.Failure) bool { return f.SpanID == v.Tool.LastError })
	if i < 0 {
		return nil
	}
	return &v.Evidence[i]
}

// Listed is how many failures have an entry.
func (v runView) Listed() int64 { return int64(len(v.Evidence)) }

// Redo is the call that redid a failure, if the trajectory reaches that far.
func (v runView) Redo(f report.Failure) *report.Call {
	i := slices.IndexFunc(v.Trajectory.Calls, func(c report.Call) bool { return c.SpanID == f.RedoneBy })
	if i < 0 {
		return nil
	}
	return &v.Trajectory.Calls[i]
}

// statement says how much of the run the verdict rests on.
type statement struct {
	Heading, Text string
	// Reassures is set only for a run that was fully recorded and had no failure.
	Reassures bool
}

// Recorded is nil for a fully recorded run whose verdict and failures speak for it.
func (v runView) Recorded() *statement {
	llm, tools := plural(v.LLM.Calls, "LLM call"), plural(v.Tool.Calls, "tool call")
	switch {
	case v.Coverage == vocab.CoverageNone:
		return &statement{Heading: "Nothing was recorded", Text: "The run has no span for an LLM call or a tool call, so a failed call could not have been seen."}
	case v.Coverage == vocab.CoverageLLMOnly:
		return &statement{Heading: "Only LLM calls were recorded", Text: llm + " and no tool call. If the agent used tools, their failures could not have been seen."}
	case v.Coverage == vocab.CoverageToolsOnly:
		return &statement{Heading: "Only tool calls were recorded", Text: tools + " and no LLM call. A failure of the model could not have been seen."}
	case v.Coverage == vocab.CoverageLost:
		return &statement{Heading: "Part of this run was lost", Text: "The counts on this page cover only what the collector kept. More may have failed."}
	case v.Coverage == vocab.CoverageBoth && v.Verdict == vocab.VerdictClean && !v.Outdated:
		return &statement{Heading: "Recorded, and nothing failed", Text: llm + " and " + tools + ". This is no proof that the task was solved.", Reassures: true}
	}
	return nil
}
