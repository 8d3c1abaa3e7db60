package page

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
)

const (
	listPath     = "./"
	runPath      = "run"
	toolsPath    = "tools"
	problemsPath = "problems"
	problemPath  = "problem"
)

// kept are the parameters that each page hands on to its links.
var kept = map[string][]string{
	listPath:     filter.Parameters,
	runPath:      filter.Parameters,
	toolsPath:    filter.Except("tool", "unresolved_tool"),
	problemsPath: append(filter.Except("problem"), filter.RankingParameters...),
	problemPath:  append(filter.Except("problem"), filter.RankingParameters...),
}

// choice is one of a row of links.
type choice struct {
	Label, Link string
	Count       int64
	Current     bool
}

// place is a page with its filter.
type place struct {
	path string
	// id is that of the page's run or problem.
	id    string
	query url.Values
}

// placeOf keeps only the filter, so that each link leads to a first page.
func placeOf(path string, query url.Values) place {
	p := place{path: path, query: url.Values{}}
	for name, values := range query {
		if value := strings.Join(values, ","); value != "" && filter.Among(kept[path], name) {
			p.query.Set(name, value)
		}
	}
	return p
}

func (p place) of(id string) place {
	p.id = id
	return p
}

// List is the list of runs, with as much of this place's filter as it takes. So are the next four.
func (p place) List() place { return placeOf(listPath, p.query) }

func (p place) Tools() place { return placeOf(toolsPath, p.query) }

func (p place) Problems() place { return placeOf(problemsPath, p.query) }

func (p place) Run(id string) place { return placeOf(runPath, p.query).of(id) }

func (p place) Problem(id string) place { return placeOf(problemPath, p.query).of(id) }

// With links to this place with some parameters changed, given as pairs of
// name and value. An empty value removes its parameter.
func (p place) With(pairs ...string) string {
	query := url.Values{}
	maps.Copy(query, p.query)
	for i := 0; i < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	link := p.path + "?"
	if p.id != "" {
		link += "id=" + url.QueryEscape(p.id) + "&"
	}
	return strings.TrimRight(link+query.Encode(), "?&")
}

// WithAttribute is With for one of the user's attributes.
func (p place) WithAttribute(key, value string) string {
	return p.With(filter.AttributePrefix+key, value)
}

// Fields is the filter, for a form to send along.
func (p place) Fields() url.Values { return p.query }

// Ranges are the usual spans of time.
func (p place) Ranges() []choice {
	var ranges []choice
	since := strings.Replace(p.query.Get("since"), "168h", "7d", 1)
	for _, r := range []struct{ label, since string }{{"1 hour", "1h"}, {"24 hours", "24h"}, {"7 days", "7d"}, {"All", ""}} {
		ranges = append(ranges, choice{Label: r.label, Link: p.With("since", r.since, "until", ""), Current: since == r.since && !p.query.Has("until")})
	}
	return ranges
}

// Narrowings are the filters in force that no other control shows. Each link removes its own.
func (p place) Narrowings() []choice {
	shown := map[string]bool{"verdict": p.path == listPath}
	for _, r := range p.Ranges() {
		shown["since"] = shown["since"] || r.Current
	}
	var narrowings []choice
	for _, name := range slices.Sorted(maps.Keys(p.List().query)) {
		label, isAttribute := strings.CutPrefix(name, filter.AttributePrefix)
		if !isAttribute {
			label = words(name)
		}
		if !shown[name] {
			narrowings = append(narrowings, choice{Label: label + ": " + p.query.Get(name), Link: p.With(name, "")})
		}
	}
	return narrowings
}

// Filtered reports whether any run could be left out.
func (p place) Filtered() bool { return len(p.List().query) > 0 }
