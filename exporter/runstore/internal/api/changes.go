package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/internal/model/report"
)

type changeList struct {
	Runs    []report.Report `json:"runs"`
	Cursor  string          `json:"cursor"`
	Warning string          `json:"warning,omitempty"`
}

func (a api) listChanges(w http.ResponseWriter, r request) error {
	limit, err := r.limit()
	if err != nil {
		return invalidError{err}
	}
	text := cmp.Or(r.query.Get("after"), "0")
	after, err := strconv.ParseInt(text, 10, 64)
	if err != nil || after < 0 {
		return invalidError{fmt.Errorf("after: %.64q is not the cursor of an earlier answer", text)}
	}
	reports, last, err := a.store.DB.Changes(r.Context(), r.owner, after, limit)
	if errors.Is(err, database.ErrForeignCursor) {
		return invalidError{fmt.Errorf("after: %w", err)}
	}
	warning, errWarning := a.warning(r)
	if err := errors.Join(err, errWarning); err != nil {
		return err
	}
	reply(w, http.StatusOK, changeList{Runs: reports, Cursor: strconv.FormatInt(last, 10), Warning: warning})
	return nil
}
