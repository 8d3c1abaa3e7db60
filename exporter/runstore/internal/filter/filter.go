// Package filter reads the parameters that select runs and change a problem. The API and the
// page share them.
package filter

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Filter selects the runs that match every field. A zero field matches any run.
type Filter struct {
	Verdicts []vocab.Verdict
	Reasons  []vocab.Reason
	Replies  []vocab.Reply
	Problem  string
	Version  string
	Silent   *bool
	// Attributes are the user's own, by key.
	Attributes   map[string]string
	Agent        string
	Service      string
	Conversation string
	// Tool failed in the run. UnresolvedTool failed and was not redone. At most one is set.
	Tool, UnresolvedTool string
	// The run ended at or after Since, and before Until.
	Since, Until time.Time
}

// Parameters are the names that Parse reads.
var Parameters = []string{
	"verdict", "reason", "problem", "reply", "silent", "agent", "service", "version", "conversation", "tool", "unresolved_tool", "since", "until", anyAttribute,
}

const (
	// AttributePrefix starts the name of a parameter that filters by one of the user's attributes.
	AttributePrefix = "attr."
	// anyAttribute stands for all such names in a list of parameters.
	anyAttribute  = AttributePrefix + "KEY"
	maxAttributes = 16
)

// Except is Parameters without some.
func Except(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(Parameters), func(name string) bool { return slices.Contains(names, name) })
}

// Among reports whether a parameter is one of the known.
func Among(known []string, name string) bool {
	if key, ok := strings.CutPrefix(name, AttributePrefix); ok && key != "" {
		name = anyAttribute
	}
	return slices.Contains(known, name)
}

// Parse reads a filter. Times that are given as a duration count back from now.
func Parse(query url.Values, now time.Time) (Filter, error) {
	f := Filter{
		Problem:        query.Get("problem"),
		Version:        query.Get("version"),
		Agent:          query.Get("agent"),
		Service:        query.Get("service"),
		Conversation:   query.Get("conversation"),
		Tool:           query.Get("tool"),
		UnresolvedTool: query.Get("unresolved_tool"),
	}
	var errs [8]error
	f.Verdicts, errs[0] = Enums[vocab.Verdict](query, "verdict")
	f.Reasons, errs[1] = Enums[vocab.Reason](query, "reason")
	ago := func(d time.Duration) time.Time { return now.Add(-d) }
	f.Since, errs[2] = instant("since", query.Get("since"), ago)
	f.Until, errs[3] = instant("until", query.Get("until"), ago)
	if f.Tool != "" && f.UnresolvedTool != "" {
		errs[4] = errors.New("tool and unresolved_tool cannot be combined")
	}
	f.Replies, errs[5] = Enums[vocab.Reply](query, "reply")
	if text := query.Get("silent"); text != "" {
		silent, err := strconv.ParseBool(text)
		if f.Silent = &silent; err != nil {
			errs[6] = fmt.Errorf("silent: %.64q is neither true nor false", text)
		}
	}
	for name := range query {
		if key, ok := strings.CutPrefix(name, AttributePrefix); ok && query.Get(name) != "" {
			if f.Attributes == nil {
				f.Attributes = map[string]string{}
			}
			f.Attributes[key] = query.Get(name)
		}
	}
	if len(f.Attributes) > maxAttributes {
		errs[7] = fmt.Errorf("%s: at most %d attributes can be combined", anyAttribute, maxAttributes)
	}
	return f, errors.Join(errs[:]...)
}

// Enums reads a parameter that may be repeated or hold values separated by commas, in any case.
func Enums[E vocab.Enum[E]](query url.Values, name string) ([]E, error) {
	var values []E
	for text := range strings.SplitSeq(strings.Join(query[name], ","), ",") {
		value, err := vocab.Parse[E](strings.ToLower(strings.TrimSpace(text)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, nil
}

// days is what a duration may start with, besides the units that Go knows.
var days = regexp.MustCompile(`^\d{1,4}(?:\.\d+)?[dw]`)

// instant reads a time, or a duration that fromNow turns into one.
func instant(name, text string, fromNow func(time.Duration) time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	inHours := days.ReplaceAllStringFunc(text, func(part string) string {
		count, _ := strconv.ParseFloat(part[:len(part)-1], 64) // it has matched as a number
		return fmt.Sprintf("%fh", count*map[byte]float64{'d': 24, 'w': 7 * 24}[part[len(part)-1]])
	})
	if duration, err := time.ParseDuration(inHours); err == nil && duration >= 0 {
		return fromNow(duration), nil
	}
	// The plus of a time zone that was not percent-encoded arrives as a space.
	t, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "+", 1))
	if err != nil {
		return t, fmt.Errorf("%s: %.64q is neither a time such as 2026-01-31T09:00:00Z nor a duration such as 24h or 7d", name, text)
	}
	return t, nil
}

// lists are the parameters that may be repeated.
var lists = []string{"verdict", "reason", "reply", "state", "outcome"}

// Query parses a query string that may hold only the known parameters: a
// misspelt filter must not pass for one that matches everything.
func Query(raw string, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return nil, fmt.Errorf("query string: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !Among(known, name) {
			return nil, fmt.Errorf("unknown parameter %.64q; this route takes [%s]", name, strings.Join(known, ", "))
		}
		if len(query[name]) > 1 && !slices.Contains(lists, name) {
			return nil, fmt.Errorf("%.64s is given more than once, and takes one value", name)
		}
	}
	return query, nil
}
