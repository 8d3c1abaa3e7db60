package page

import (
	"net/url"
	"strings"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
)

const (
	listPath  = "./"
	toolsPath = "tools"
)

// choice is one of a row of links.
type choice struct {
	Label, Link string
	Count       int64
	Current     bool
}

// place is a page with its filter.
type place struct {
	path  string
	query url.Values
}

// placeOf keeps only the filter, so that each link leads to a first page.
func placeOf(path string, query url.Values) place {
	p := place{path, url.Values{}}
	for _, name := range filter.Parameters {
		if value := strings.Join(query[name], ","); value != "" {
			p.query.Set(name, value)
		}
	}
	return p
}

// With links to this place with some parameters changed, given as pairs of
// name and value. An empty value removes its parameter.
func (p place) With(pairs ...string) string {
	query := placeOf(p.path, p.query).query
	for i := 0; i < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(p.path+"?"+query.Encode(), "?")
}

// Ranges are the usual spans of time.
func (p place) Ranges() []choice {
	var ranges []choice
	for _, r := range []struct{ label, since string }{{"1 hour", "1h"}, {"24 hours", "24h"}, {"7 days", "168h"}, {"All", ""}} {
		ranges = append(ranges, choice{
			Label: r.label, Link: p.With("since", r.since, "until", ""),
			Current: p.query.Get("since") == r.since && !p.query.Has("until"),
		})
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
	for _, name := range filter.Parameters {
		if p.query.Has(name) && !shown[name] {
			narrowings = append(narrowings, choice{Label: words(name) + ": " + p.query.Get(name), Link: p.With(name, "")})
		}
	}
	return narrowings
}

// Filtered reports whether any run could be left out.
func (p place) Filtered() bool { return len(p.query) > 0 }

func runLink(id string) string { return "run?id=" + url.QueryEscape(id) }
