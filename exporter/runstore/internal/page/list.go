package page

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	runsPerPage  = 50
	toolsPerPage = 200
	toolsBeside  = 4
)

// runRows is a list of runs, whose links narrow Here.
type runRows struct {
	Here place
	Now  time.Time
	Runs []report.Report
}

type listView struct {
	runRows
	// Problem is the one that the filter names, if it is known.
	Problem  *database.Problem
	Verdicts []choice
	Chart    *chart
	Tools    []database.ToolRank
	// Older and Newest are empty when there is no such page.
	Older, Newest string
}

func (listView) template() string { return "list.html" }

func (p *pages) list(r request) (screen, error) {
	f, errFilter := filter.Parse(r.query, r.now)
	after, errCursor := filter.ParseCursor(r.query.Get("cursor"))
	if err := errors.Join(errFilter, errCursor); err != nil {
		return screen{}, invalidError{err}
	}
	anyVerdict := f
	anyVerdict.Verdicts = nil
	listing, errList := p.store.DB.List(r.Context(), r.owner, &f, after, runsPerPage)
	buckets, grain, errCounts := p.histogram(r, &anyVerdict)
	tools, errTools := p.store.DB.Tools(r.Context(), r.owner, &f, toolsBeside)
	if err := errors.Join(errList, errCounts, errTools); err != nil {
		return screen{}, err
	}

	here := r.here
	v := listView{
		runRows:  runRows{Here: here, Now: r.now, Runs: listing.Reports},
		Verdicts: verdictChoices(here, f.Verdicts, buckets),
		Tools:    slices.DeleteFunc(tools, func(rank database.ToolRank) bool { return rank.UnresolvedRuns == 0 }),
	}
	if len(f.Verdicts) > 0 {
		buckets = slices.DeleteFunc(buckets, func(b database.Bucket) bool { return !slices.Contains(f.Verdicts, b.Verdict) })
	}
	v.Chart = newChart(here, buckets, grain, chartEnd(&f, r.now))
	if listing.Next != (filter.Cursor{}) {
		v.Older = here.With("cursor", listing.Next.String())
	}
	if after != (filter.Cursor{}) {
		v.Newest = here.With()
	}
	var err error
	if f.Problem != "" {
		v.Problem, err = p.store.DB.Problem(r.Context(), r.owner, f.Problem, filter.Filter{}, r.now)
	}
	return screen{status: http.StatusOK, Title: "Runs", Tab: "runs", view: v}, err
}

// chartEnd carries the chart on to the end of a chosen range, so that a silence
// shows as one. With no range it is zero, and the chart ends at the last run.
func chartEnd(f *filter.Filter, now time.Time) time.Time {
	switch {
	case !f.Until.IsZero() && f.Until.Before(now):
		return f.Until.Add(-time.Millisecond)
	case !f.Since.IsZero():
		return now
	}
	return time.Time{}
}

// histogram uses the finest grain at which the runs fit in the chart.
func (p *pages) histogram(r request, f *filter.Filter) (buckets []database.Bucket, grain time.Duration, err error) {
	for _, finer := range database.Grains {
		if len(buckets) > 0 {
			end := later(buckets[len(buckets)-1].Start.Add(grain), chartEnd(f, r.now))
			if end.Sub(buckets[0].Start) > maxBars*finer {
				break
			}
		}
		grain = finer
		if buckets, err = p.store.DB.Histogram(r.Context(), r.owner, f, grain); len(buckets) == 0 {
			break
		}
	}
	return buckets, grain, err
}

func verdictChoices(here place, current []vocab.Verdict, buckets []database.Bucket) []choice {
	runs := map[vocab.Verdict]int64{}
	all := choice{Label: "all", Link: here.With("verdict", ""), Current: len(current) == 0}
	for _, bucket := range buckets {
		runs[bucket.Verdict] += bucket.Runs
		all.Count += bucket.Runs
	}
	choices := []choice{all}
	for _, verdict := range vocab.Verdicts() {
		choices = append(choices, choice{
			Label: verdict.String(), Link: here.With("verdict", verdict.String()),
			Count: runs[verdict], Current: slices.Contains(current, verdict),
		})
	}
	return choices
}

type toolsView struct {
	Here      place
	Tools     []database.ToolRank
	Truncated bool
}

func (toolsView) template() string { return "tools.html" }

func (p *pages) tools(r request) (screen, error) {
	f, err := filter.Parse(r.query, r.now)
	if err != nil {
		return screen{}, invalidError{err}
	}
	tools, err := p.store.DB.Tools(r.Context(), r.owner, &f, toolsPerPage+1)
	v := toolsView{Here: r.here, Tools: tools[:min(len(tools), toolsPerPage)], Truncated: len(tools) > toolsPerPage}
	return screen{status: http.StatusOK, Title: "Tools", Tab: "tools", view: v}, err
}
