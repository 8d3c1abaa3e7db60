package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
)

const maxBody = 4 << 10

type problemList struct {
	Problems  []database.Problem `json:"problems"`
	Truncated bool               `json:"truncated"`
	Warning   string             `json:"warning,omitempty"`
}

func (a api) listProblems(w http.ResponseWriter, r request) error {
	now := a.store.Clock.Now()
	f, errFilter := filter.Parse(r.query, now)
	ranking, errRanking := filter.ParseRanking(r.query)
	limit, errLimit := r.limit()
	if err := errors.Join(errFilter, errRanking, errLimit); err != nil {
		return invalidError{err}
	}
	all, errAll := a.store.DB.Problems(r.Context(), r.owner, &f, now)
	ranked := database.Rank(all, ranking)
	list := problemList{Problems: ranked[:min(limit, len(ranked))], Truncated: len(ranked) > limit}
	var errWarning error
	list.Warning, errWarning = a.warning(r)
	if err := errors.Join(errAll, errWarning, a.store.DB.AddCounts(r.Context(), r.owner, &f, list.Problems, now)); err != nil {
		return err
	}
	reply(w, http.StatusOK, list)
	return nil
}

func (a api) getProblem(w http.ResponseWriter, r request) error {
	now := a.store.Clock.Now()
	f, err := filter.Parse(r.query, now)
	if err != nil {
		return invalidError{err}
	}
	p, err := a.store.DB.Problem(r.Context(), r.owner, r.id, f, now)
	if err != nil {
		return err
	}
	if p == nil {
		return a.notFound(w, r, "no problem with this id is kept; past the limit on problems, runs count under "+database.OverflowID)
	}
	reply(w, http.StatusOK, p)
	return nil
}

type stateChange struct {
	State string `json:"state"`
	Until string `json:"until,omitempty"`
}

func (a api) changeProblem(w http.ResponseWriter, r request) error {
	var body stateChange
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return invalidError{fmt.Errorf(`the body is not JSON such as {"state": "muted", "until": "7d"}: %w`, err)}
	}
	change, err := filter.ParseChange(body.State, body.Until, a.store.Clock.Now())
	if err != nil {
		return invalidError{err}
	}
	if _, err := a.store.SetState(r.Context(), r.owner, r.id, change); err != nil {
		return err
	}
	return a.getProblem(w, r)
}
