package page

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
)

const (
	problemsPerPage = 100
	runsOfProblem   = 10
	maxForm         = 4 << 10
)

// problemView is a problem in the list, or on its own page.
type problemView struct {
	*database.Problem
	Here     place
	Now      time.Time
	Trend    trend
	ReadOnly bool
}

func (p *pages) viewOf(r request, problem *database.Problem) problemView {
	return problemView{Problem: problem, Here: r.here, Now: r.now, Trend: newTrend(problem.Counts), ReadOnly: p.store.ReadOnly}
}

// Active is set unless someone has put the problem aside.
func (v problemView) Active() bool { return aside(v.Problem) == 0 }

func aside(p *database.Problem) int {
	if p.State == filter.StateMuted || p.State == filter.StateResolved {
		return 1
	}
	return 0
}

// RunsLink leads to the list of its runs.
func (v problemView) RunsLink(pairs ...string) string {
	return v.Here.List().With(append(pairs, "problem", v.ID)...)
}

type problemsView struct {
	Here           place
	States, Orders []choice
	Problems       []problemView
	// Total counts the problems in the chosen states, shown or not.
	Total int64
	// Any is set when the filter's runs have a problem in some state.
	Any bool
}

func (problemsView) template() string { return "problems.html" }

func (p *pages) problems(r request) (screen, error) {
	f, errFilter := filter.Parse(r.query, r.now)
	ranking, errRanking := filter.ParseRanking(r.query)
	if err := errors.Join(errFilter, errRanking); err != nil {
		return screen{}, invalidError{err}
	}
	all, err := p.store.DB.Problems(r.Context(), r.owner, &f, r.now)
	if err != nil {
		return screen{}, err
	}
	ranked := database.Rank(all, ranking)
	slices.SortStableFunc(ranked, func(a, b database.Problem) int { return aside(&a) - aside(&b) })
	shown := ranked[:min(len(ranked), problemsPerPage)]
	if err := p.store.DB.AddCounts(r.Context(), r.owner, &f, shown, r.now); err != nil {
		return screen{}, err
	}
	byAge := ranking.Order == filter.OrderFirstSeen
	v := problemsView{
		Here: r.here, States: stateChoices(r.here, ranking.States, all), Total: int64(len(ranked)), Any: len(all) > 0,
		Orders: []choice{
			{Label: "Most runs", Link: r.here.With("sort", ""), Current: !byAge},
			{Label: "Newest", Link: r.here.With("sort", string(filter.OrderFirstSeen)), Current: byAge},
		},
	}
	for i := range shown {
		v.Problems = append(v.Problems, p.viewOf(r, &shown[i]))
	}
	return screen{status: http.StatusOK, Title: "Problems", Tab: "problems", view: v}, nil
}

func stateChoices(here place, current []filter.State, all []database.Problem) []choice {
	counts := map[filter.State]int64{}
	for i := range all {
		counts[all[i].State]++
	}
	choices := []choice{{Label: "all", Link: here.With("state", ""), Count: int64(len(all)), Current: len(current) == 0}}
	for _, state := range filter.StateOpen.Values() {
		choices = append(choices, choice{
			Label: state.String(), Link: here.With("state", state.String()), Count: counts[state], Current: slices.Contains(current, state),
		})
	}
	return choices
}

type oneProblemView struct {
	problemView
	Latest runRows
}

func (oneProblemView) template() string { return "problem.html" }

var noSuchProblem = message{
	Heading: "No problem with this id",
	Text:    "Its runs are no longer kept, or there were too many problems and they count under the overflow.",
}

func (p *pages) problem(r request) (screen, error) {
	f, err := filter.Parse(r.query, r.now)
	if err != nil {
		return screen{}, invalidError{err}
	}
	f.Problem = r.here.id
	problem, err := p.store.DB.Problem(r.Context(), r.owner, f.Problem, f, r.now)
	if err != nil || problem == nil {
		return noSuchProblem.screen(http.StatusNotFound), err
	}
	listing, err := p.store.DB.List(r.Context(), r.owner, &f, filter.Cursor{}, runsOfProblem)
	v := oneProblemView{p.viewOf(r, problem), runRows{Here: r.here.List(), Now: r.now, Runs: listing.Reports}}
	v.Latest.Here.query.Set("problem", problem.ID)
	return screen{status: http.StatusOK, Title: clip(problem.Title), Tab: "problems", view: v}, err
}

// changeState takes a problem's form, and leads back to the page that it was on.
func (p *pages) changeState(r request) (screen, error) {
	r.Body = http.MaxBytesReader(nil, r.Body, maxForm)
	errForm := r.ParseForm()
	change, errChange := filter.ParseChange(r.PostForm.Get("state"), r.PostForm.Get("until"), r.now)
	if err := cmp.Or(errForm, errChange); err != nil {
		return screen{}, invalidError{err}
	}
	found, err := p.store.SetState(r.Context(), r.owner, r.PostForm.Get("problem"), change)
	if err != nil || !found {
		return noSuchProblem.screen(http.StatusNotFound), err
	}
	return screen{redirect: r.here.With()}, nil
}
