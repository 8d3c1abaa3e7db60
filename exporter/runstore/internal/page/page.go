// Package page renders the triage page. It has no script, and all its links
// are relative, so it works under any path prefix.
package page

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/guard"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

//go:embed templates assets
var files embed.FS

type pages struct {
	store     *store.Store
	traceURL  string
	templates *template.Template
}

// request is an admitted request.
type request struct {
	*http.Request
	owner tenant.ID
	query url.Values
	here  place
	now   time.Time
}

// view is a value that one template renders.
type view interface{ template() string }

// screen is a whole page.
type screen struct {
	status int
	Title  string
	// Tab is the entry of the navigation that is current, if any.
	Tab string
	// Refresh makes the browser ask again after a few seconds.
	Refresh bool
	view    view
	// redirect is a link to go to in place of a view.
	redirect string

	Here         place
	Tenant       string
	HidesTenants bool
	Main         template.HTML
}

// message is a page that has no run to show.
type message struct {
	Heading, Text string
	// ID is what was asked for, and Runs are the ids that it may have meant.
	ID   string
	Runs []store.Similar
	Here place
}

func (message) template() string { return "message.html" }

func (m message) screen(status int) screen { return screen{status: status, Title: m.Heading, view: m} }

// invalidError is the visitor's mistake. Any other error is the store's.
type invalidError struct{ error }

type route struct {
	pattern, path string
	// parameters are those that it takes besides the ones that it keeps.
	parameters []string
	build      func(*pages, request) (screen, error)
}

var routes = []route{
	{"GET /{$}", listPath, []string{"cursor"}, (*pages).list},
	{"GET /run", runPath, []string{"id", "outcome"}, (*pages).run},
	{"GET /tools", toolsPath, []string{"tool", "unresolved_tool"}, (*pages).tools},
	{"GET /problems", problemsPath, nil, (*pages).problems},
	{"POST /problems", problemsPath, nil, (*pages).changeState},
	{"GET /problem", problemPath, []string{"id"}, (*pages).problem},
	{"POST /problem", problemPath, []string{"id"}, (*pages).changeState},
}

// Register adds the page to mux. Links to traces follow the pattern traceURL, if it is set.
func Register(mux *http.ServeMux, runs *store.Store, g guard.Guard, traceURL string) {
	p := &pages{store: runs, traceURL: traceURL}
	p.templates = template.Must(template.New("").Funcs(formats).ParseFS(files, "templates/*.html"))
	refuse := func(w http.ResponseWriter, refusal guard.Refusal) {
		p.render(w, message{Heading: "Refused", Text: capitalized(refusal.Message) + "."}.screen(refusal.Status))
	}
	for _, route := range routes {
		mux.Handle(route.pattern, g.Protect(p.handler(route), refuse))
	}

	// The page that asks for a tenant needs its style sheet too.
	g.MetadataKeys = nil
	assets := http.FileServerFS(files)
	mux.Handle("GET /assets/{file}", g.Protect(func(w http.ResponseWriter, r *http.Request, _ tenant.ID) { assets.ServeHTTP(w, r) }, refuse))
}

func (p *pages) build(route route, r *http.Request, owner tenant.ID) (screen, error) {
	query, err := filter.Query(r.URL.RawQuery, slices.Concat(kept[route.path], route.parameters)...)
	if err != nil {
		return screen{}, invalidError{err}
	}
	here := placeOf(route.path, query).of(query.Get("id"))
	s, err := route.build(p, request{r, owner, query, here, p.store.Clock.Now()})
	s.Here = here
	return s, err
}

func (p *pages) handler(route route) guard.Handler {
	return func(w http.ResponseWriter, r *http.Request, owner tenant.ID) {
		s, err := p.build(route, r, owner)
		if s.redirect != "" {
			// http.Redirect would make the link absolute, and lose a proxy's prefix.
			w.Header().Set("Location", s.redirect)
			w.WriteHeader(http.StatusSeeOther)
			return
		}
		if err == nil {
			s.HidesTenants, err = p.store.HidesTenants(r.Context())
		}
		switch {
		case errors.As(err, &invalidError{}):
			s = message{Heading: "This address is not understood", Text: err.Error()}.screen(http.StatusBadRequest)
		case errors.Is(err, store.ErrReadOnly):
			s = message{Heading: "Refused", Text: capitalized(err.Error()) + "."}.screen(http.StatusForbidden)
		case err != nil:
			if r.Context().Err() == nil {
				p.store.Logger.Error("Cannot answer from the run database.", zap.String("route", r.Pattern), zap.Error(err))
			}
			s = message{
				Heading: "The store did not answer",
				Text:    "This says nothing about any run. The collector's log has the cause. This page tries again by itself.",
			}.screen(http.StatusServiceUnavailable)
			s.Refresh = true
		}
		s.Tenant, _ = url.QueryUnescape(string(owner))
		p.render(w, s)
	}
}

// render writes a whole page or none, since half of one could pass for good news.
func (p *pages) render(w http.ResponseWriter, s screen) {
	var main, whole bytes.Buffer
	err := p.templates.ExecuteTemplate(&main, s.view.template(), s.view)
	if err == nil {
		s.Main = template.HTML(main.String()) // escaped by the template that made it
		err = p.templates.ExecuteTemplate(&whole, "layout.html", s)
	}
	if err != nil {
		p.store.Logger.Error("Cannot render the page.", zap.Error(err))
		http.Error(w, "The page could not be rendered. The collector's log has the cause.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(s.status)
	_, _ = whole.WriteTo(w) // fails only when the visitor has gone
}
