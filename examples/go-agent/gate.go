package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// report is the part of the JSON report that this agent reads.
type report struct {
	Verdict string `json:"verdict"`
	Summary string `json:"summary"`
	// Advice is set in the answer to a checkpoint.
	Advice string `json:"advice"`
}

// done lists the verdicts that pass, so that unknown, waiting and any new one do not.
func (r report) done() bool { return r.Verdict == "clean" || r.Verdict == "recovered" }

// await asks once about a "run" or a "checkpoint": the store holds the request until it has a verdict, or the wait is over.
func await(ctx context.Context, store, kind, id string, wait time.Duration) (r report, err error) {
	address := fmt.Sprintf("%s/api/v1/%ss/%s?%s", store, kind, url.PathEscape(id), url.Values{"wait": {wait.String()}}.Encode())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return r, err
	}
	client := http.Client{Timeout: wait + 10*time.Second}
	response, err := client.Do(request)
	if err != nil {
		return r, fmt.Errorf("asking the store: %w", err)
	}
	defer response.Body.Close()

	switch response.StatusCode {
	case http.StatusOK:
		if err := json.NewDecoder(response.Body).Decode(&r); err != nil {
			return r, fmt.Errorf("reading the verdict: %w", err)
		}
		return r, nil
	case http.StatusAccepted:
		return r, fmt.Errorf("the run has no verdict after %s", wait)
	case http.StatusNotFound:
		return r, fmt.Errorf("the store has not seen the %s after %s", kind, wait)
	default:
		return r, fmt.Errorf("the store answered %s", response.Status)
	}
}
