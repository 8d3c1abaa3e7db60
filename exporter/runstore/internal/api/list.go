package api

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/report"
)

const (
	defaultLimit = 50
	maxLimit     = 500
)

type runList struct {
	Runs       []report.Report `json:"runs"`
	NextCursor string          `json:"next_cursor,omitempty"`
	Warning    string          `json:"warning,omitempty"`
}

func (a api) listRuns(w http.ResponseWriter, r request) error {
	f, errFilter := filter.Parse(r.query, a.store.Clock.Now())
	after, errCursor := filter.ParseCursor(r.query.Get("cursor"))
	limit, errLimit := r.limit()
	if err := errors.Join(errFilter, errCursor, errLimit); err != nil {
		return invalidError{err}
	}
	listing, errList := a.store.DB.List(r.Context(), r.owner, &f, after, limit)
	warning, errWarning := a.warning(r)
	if err := errors.Join(errList, errWarning); err != nil {
		return err
	}
	reply(w, http.StatusOK, runList{Runs: listing.Reports, NextCursor: listing.Next.String(), Warning: warning})
	return nil
}

type toolList struct {
	Tools     []database.ToolRank `json:"tools"`
	Truncated bool                `json:"truncated"`
	Warning   string              `json:"warning,omitempty"`
}

func (a api) rankTools(w http.ResponseWriter, r request) error {
	f, errFilter := filter.Parse(r.query, a.store.Clock.Now())
	limit, errLimit := r.limit()
	if err := errors.Join(errFilter, errLimit); err != nil {
		return invalidError{err}
	}
	tools, errTools := a.store.DB.Tools(r.Context(), r.owner, &f, limit+1)
	warning, errWarning := a.warning(r)
	if err := errors.Join(errTools, errWarning); err != nil {
		return err
	}
	reply(w, http.StatusOK, toolList{Tools: tools[:min(limit, len(tools))], Truncated: len(tools) > limit, Warning: warning})
	return nil
}

func (r request) limit() (int, error) {
	text := r.query.Get("limit")
	if text == "" {
		return defaultLimit, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 || limit > maxLimit {
		return 0, fmt.Errorf("limit: %.64q is not a number from 1 to %d", text, maxLimit)
	}
	return limit, nil
}
