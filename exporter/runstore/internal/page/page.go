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
	"time"

	"go.uber.org/zap"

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

	Tenant       string
	HidesTenants bool
	Main         template.HTML
}

// message is a page that has no run to show.
type message struct {
	Heading, Text string
	// ID is what was asked for, and Runs are the ids that it may have meant.
	ID   string
	Runs []string
}

func (message) template() string { return "message.html" }

func (m message) screen(status int) screen { return screen{status: status, Title: m.Heading, view: m} }

// invalidError is the visitor's mistake. Any other error is the store's.
type invalidError struct{ error }

// Register adds the page to mux. Links to traces follow the pattern traceURL, if it is set.
func Register(mux *http.ServeMux, runs *store.Store, g guard.Guard, traceURL string) {
	p := &pages{store: runs, traceURL: traceURL}
	p.templates = template.Must(template.New("").Funcs(formats).ParseFS(files, "templates/*.html"))
	refuse := func(w http.ResponseWriter, refusal guard.Refusal) {
		p.render(w, message{Heading: "Refused", Text: capitalized(refusal.Message) + "."}.screen(refusal.Status))
	}
	mux.Handle("GET /{$}", g.Protect(p.handler(p.list), refuse))
	mux.Handle("GET /run", g.Protect(p.handler(p.run), refuse))
	mux.Handle("GET /tools", g.Protect(p.handler(p.tools), refuse))

	// The page that asks for a tenant needs its style sheet too.
	g.MetadataKeys = nil
	assets := http.FileServerFS(files)
	mux.Handle("GET /assets/{file}", g.Protect(func(w http.ResponseWriter, r *http.Request, _ tenant.ID) { assets.ServeHTTP(w, r) }, refuse))
}

func (p *pages) handler(build func(request) (screen, error)) guard.Handler {
	return func(w http.ResponseWriter, r *http.Request, owner tenant.ID) {
		s, err := build(request{r, owner, r.URL.Query(), p.store.Clock.Now()})
		if err == nil {
			s.HidesTenants, err = p.store.HidesTenants(r.Context())
		}
		switch {
		case errors.As(err, &invalidError{}):
			s = message{Heading: "This address is not understood", Text: err.Error()}.screen(http.StatusBadRequest)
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
