// Package api serves the routes under /api/v1, which openapi.yaml describes.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"go.uber.org/zap"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/guard"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

const prefix = "/api/v1"

type api struct {
	store *store.Store
}

// request is an admitted request whose parameters are all known to its route.
type request struct {
	*http.Request
	owner tenant.ID
	query url.Values
	// id is empty on a route that has none.
	id string
}

type route struct {
	method, path string
	parameters   []string
	serve        func(api, http.ResponseWriter, request) error
}

var routes = []route{
	{http.MethodGet, "/runs", append([]string{"limit", "cursor"}, filter.Parameters...), api.listRuns},
	{http.MethodGet, "/runs/{id}", []string{"id", "wait"}, api.getRun},
	{http.MethodDelete, "/runs/{id}", []string{"id"}, api.deleteRun},
	{http.MethodGet, "/runs/{id}/calls", []string{"id", "outcome"}, api.listCalls},
	{http.MethodGet, "/tools", append([]string{"limit"}, filter.Except("tool", "unresolved_tool")...), api.rankTools},
	{http.MethodGet, "/problems", slices.Concat([]string{"limit"}, filter.RankingParameters, filter.Parameters), api.listProblems},
	{http.MethodGet, "/problems/{id}", filter.Except("problem"), api.getProblem},
	{http.MethodPatch, "/problems/{id}", nil, api.changeProblem},
	{http.MethodGet, "/changes", []string{"after", "limit"}, api.listChanges},
	{http.MethodGet, "/checkpoints/{id}", []string{"id", "wait"}, api.getCheckpoint},
}

// Register adds the routes to mux.
func Register(mux *http.ServeMux, runs *store.Store, g guard.Guard) {
	a := api{store: runs}
	refuse := func(w http.ResponseWriter, refusal guard.Refusal) {
		reply(w, refusal.Status, notice{Status: statusRefused, Message: refusal.Message})
	}
	for _, route := range routes {
		mux.Handle(route.method+" "+prefix+route.path, g.Protect(a.handler(route), refuse))
	}
	// Not 404, which a caller would take for "no such run".
	mux.Handle("GET /api/", g.Protect(func(w http.ResponseWriter, _ *http.Request, _ tenant.ID) {
		reply(w, http.StatusBadRequest, notice{Status: statusInvalid, Message: "no such route under " + prefix + "; write a slash in a run id as %2F"})
	}, refuse))
}

// invalidError is the caller's mistake. Any other error is the store's.
type invalidError struct{ error }

func (a api) handler(route route) guard.Handler {
	return func(w http.ResponseWriter, r *http.Request, owner tenant.ID) {
		query, errQuery := filter.Query(r.URL.RawQuery, route.parameters...)
		id, errID := idOf(r, query)
		err := errors.Join(errQuery, errID)
		if err != nil {
			err = invalidError{err}
		} else {
			err = route.serve(a, w, request{r, owner, query, id})
		}
		switch {
		case err == nil:
		case errors.As(err, &invalidError{}):
			reply(w, http.StatusBadRequest, notice{Status: statusInvalid, Message: err.Error()})
		case errors.Is(err, store.ErrReadOnly):
			reply(w, http.StatusForbidden, notice{Status: statusRefused, Message: err.Error()})
		case r.Context().Err() != nil:
			unavailable(w, context.Cause(r.Context()).Error())
		default:
			a.store.Logger.Error("Cannot answer from the run database.", zap.String("route", r.Pattern), zap.Error(err))
			unavailable(w, "the store did not answer; the collector's log says why")
		}
	}
}

// status names an answer that is not the one asked for.
type status string

const (
	statusPending     status = "pending"
	statusUnseen      status = "not_found"
	statusAmbiguous   status = "ambiguous"
	statusInvalid     status = "invalid"
	statusRefused     status = "refused"
	statusUnavailable status = "unavailable"
)

// notice is the body of every answer but 200 and 204. It has no "verdict", so
// a caller that ignores the HTTP status cannot take it for a report.
type notice struct {
	Status   status         `json:"status"`
	Message  string         `json:"message"`
	Previous *report.Report `json:"previous,omitempty"`
	Runs     []string       `json:"runs,omitempty"`
}

func unavailable(w http.ResponseWriter, message string) {
	w.Header().Set("Retry-After", "1")
	reply(w, http.StatusServiceUnavailable, notice{Status: statusUnavailable, Message: message})
}

func reply(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // fails only when the caller has gone
}
