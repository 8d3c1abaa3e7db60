// Package filter reads the query parameters that select runs. The API and the
// page share them.
package filter

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Filter selects the runs that match every field. A zero field matches any run.
type Filter struct {
	Verdicts     []vocab.Verdict
	Reasons      []vocab.Reason
	Agent        string
	Service      string
	Conversation string
	// Tool failed in the run. UnresolvedTool failed and was not redone. At most one is set.
	Tool, UnresolvedTool string
	// The run ended at or after Since, and before Until.
	Since, Until time.Time
}

// Parameters are the names that Parse reads.
var Parameters = []string{"verdict", "reason", "agent", "service", "conversation", "tool", "unresolved_tool", "since", "until"}

// Parse reads a filter. Times that are given as a duration count back from now.
func Parse(query url.Values, now time.Time) (Filter, error) {
	f := Filter{
		Agent:          query.Get("agent"),
		Service:        query.Get("service"),
		Conversation:   query.Get("conversation"),
		Tool:           query.Get("tool"),
		UnresolvedTool: query.Get("unresolved_tool"),
	}
	var errs [5]error
	f.Verdicts, errs[0] = Enums[vocab.Verdict](query, "verdict")
	f.Reasons, errs[1] = Enums[vocab.Reason](query, "reason")
	f.Since, errs[2] = instant(query, "since", now)
	f.Until, errs[3] = instant(query, "until", now)
	if f.Tool != "" && f.UnresolvedTool != "" {
		errs[4] = errors.New("tool and unresolved_tool cannot be combined")
	}
	return f, errors.Join(errs[:]...)
}

// Enums reads a parameter that may be repeated or hold values separated by commas.
func Enums[E vocab.Enum[E]](query url.Values, name string) ([]E, error) {
	var values []E
	for text := range strings.SplitSeq(strings.Join(query[name], ","), ",") {
		value, err := vocab.Parse[E](text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, nil
}

func instant(query url.Values, name string, now time.Time) (time.Time, error) {
	text := query.Get(name)
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, fmt.Errorf("%s: %.64q is neither a time such as 2026-01-31T09:00:00Z nor a duration such as 24h", name, text)
	}
	return t, nil
}

// lists are the parameters that may be repeated.
var lists = []string{"verdict", "reason", "outcome"}

// Query parses a query string that may hold only the known parameters: a
// misspelt filter must not pass for one that matches everything.
func Query(raw string, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return nil, fmt.Errorf("query string: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown parameter %.64q; this route takes [%s]", name, strings.Join(known, ", "))
		}
		if len(query[name]) > 1 && !slices.Contains(lists, name) {
			return nil, fmt.Errorf("%s is given more than once", name)
		}
	}
	return query, nil
}
