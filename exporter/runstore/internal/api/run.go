package api

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	maxWait = 10 * time.Minute
	// replyTime is left for writing the answer once a wait is over.
	replyTime = 30 * time.Second
)

func (r request) wait(w http.ResponseWriter) (time.Duration, error) {
	text := cmp.Or(r.query.Get("wait"), "0s")
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > maxWait {
		return 0, invalidError{fmt.Errorf("wait: %.64q is not a duration from 0s to %v, such as 30s", text, maxWait)}
	}
	if wait > 0 {
		// The server's own timeouts would cut a long wait short.
		connection, deadline := http.NewResponseController(w), time.Now().Add(wait+replyTime)
		_ = connection.SetReadDeadline(deadline)
		_ = connection.SetWriteDeadline(deadline)
	}
	return wait, nil
}

func (a api) getRun(w http.ResponseWriter, r request) error {
	wait, err := r.wait(w)
	if err != nil {
		return err
	}
	answer, err := a.store.Await(r.Context(), r.owner, r.id, wait)
	if err != nil {
		return err
	}
	if answer.State != store.StateJudged {
		return a.explain(w, r, answer)
	}
	reply(w, http.StatusOK, answer.Report)
	return nil
}

type callList struct {
	Calls []report.Call `json:"calls"`
	// Truncated is set when the run had calls that the trajectory lacks, be it all of them.
	Truncated bool  `json:"truncated"`
	Recorded  int   `json:"recorded"`
	Total     int64 `json:"total"`
	// Message says why calls are missing.
	Message string `json:"message,omitempty"`
}

func (a api) listCalls(w http.ResponseWriter, r request) error {
	outcomes, err := filter.Enums[vocab.Outcome](r.query, "outcome")
	if err != nil {
		return invalidError{err}
	}
	answer, err := a.store.Lookup(r.Context(), r.owner, r.id)
	if err != nil {
		return err
	}
	if answer.State != store.StateJudged {
		return a.explain(w, r, answer)
	}
	trajectory := answer.Report.Trajectory
	list := callList{Calls: []report.Call{}, Recorded: len(trajectory.Calls), Total: answer.Report.LLM.Calls + answer.Report.Tool.Calls}
	for _, call := range trajectory.Calls {
		if len(outcomes) == 0 || slices.Contains(outcomes, call.Outcome) {
			list.Calls = append(list.Calls, call)
		}
	}
	list.Truncated = trajectory.Truncated || int64(list.Recorded) < list.Total
	if list.Truncated {
		list.Message = fmt.Sprintf("the trajectory holds %d of the run's %d calls; max_trajectory in the run_failure processor sets how many", list.Recorded, list.Total)
	}
	reply(w, http.StatusOK, list)
	return nil
}

func (a api) deleteRun(w http.ResponseWriter, r request) error {
	answer, err := a.store.Forget(r.Context(), r.owner, r.id)
	if err != nil {
		return err
	}
	if answer.State == store.StateUnseen || answer.State == store.StateAmbiguous {
		return a.explain(w, r, answer)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// explain says why there is no report to give.
func (a api) explain(w http.ResponseWriter, r request, answer store.Answer) error {
	switch answer.State {
	case store.StatePending:
		message := "spans have been seen, but there is no verdict yet"
		if answer.Report != nil {
			message = "spans have been seen that are newer than the last verdict"
		}
		w.Header().Set("Retry-After", "1")
		reply(w, http.StatusAccepted, notice{Status: statusPending, Message: message, Previous: answer.Report})
	case store.StateAmbiguous:
		reply(w, http.StatusConflict, notice{Status: statusAmbiguous, Message: "this trace holds several runs; ask for one of them", Runs: answer.Candidates})
	default:
		return a.notFound(w, r, "no run with exactly this id has been seen, or it is no longer kept")
	}
	return nil
}

func (a api) notFound(w http.ResponseWriter, r request, message string) error {
	warning, err := a.warning(r)
	if err == nil {
		reply(w, http.StatusNotFound, notice{Status: statusUnseen, Message: cmp.Or(warning, message)})
	}
	return err
}

// warning is set when the store holds runs that its configuration hides.
func (a api) warning(r request) (string, error) {
	if hidden, err := a.store.HidesTenants(r.Context()); err != nil || !hidden {
		return "", err
	}
	return "runs that belong to a tenant are stored but cannot be read: give run_store the metadata_keys of run_failure", nil
}
