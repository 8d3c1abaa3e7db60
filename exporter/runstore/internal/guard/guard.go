// Package guard stands before the API and the page. It keeps other sites from
// using a visitor's browser against them, and names each request's tenant.
package guard

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/tenant"
)

// AnyHost in AllowedHosts turns the check of the Host header off.
const AnyHost = "*"

// Guard holds the rules.
type Guard struct {
	// AllowedHosts are the names that requests may use, besides localhost and IP addresses.
	AllowedHosts []string
	MetadataKeys []string
	// AuthParameters are query parameters that the server's authenticator has
	// read. They are removed, so that no route refuses or repeats them.
	AuthParameters []string
}

// Refusal says why a request is not served.
type Refusal struct {
	Status  int
	Message string
}

// Handler serves a request that has been admitted.
type Handler func(w http.ResponseWriter, r *http.Request, owner tenant.ID)

var responseHeaders = map[string]string{
	"Content-Security-Policy":      "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	// Under no-referrer, the page's own forms would post with the origin "null".
	"Referrer-Policy": "same-origin",
	// A shared cache must not hand one tenant's answer to another.
	"Cache-Control": "no-store",
}

// Protect calls next for the requests that pass, and refuse for the others.
func (g Guard) Protect(next Handler, refuse func(http.ResponseWriter, Refusal)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for name, value := range responseHeaders {
			w.Header().Set(name, value)
		}
		w.Header().Del(challengeHeader)
		// The server's cors setting has already answered for the origins that it lists. Only our own forms post.
		invited := w.Header().Get("Access-Control-Allow-Origin") != "" && r.Method != http.MethodPost
		host := (&url.URL{Host: r.Host}).Hostname()
		owner := tenant.Of(g.MetadataKeys, r.Header.Values)
		switch {
		case !g.knows(host):
			refuse(w, Refusal{http.StatusForbidden, fmt.Sprintf("the host name %.255q is not in the allowed_hosts of run_store", host)})
		case crossSite(r) && !invited:
			refuse(w, Refusal{http.StatusForbidden, "requests from another site's page are refused"})
		case owner == "" && len(g.MetadataKeys) > 0:
			refuse(w, Refusal{http.StatusBadRequest, "runs are kept by tenant, and the request names none: set the header " + strings.Join(g.MetadataKeys, " and ")})
		default:
			next(w, g.withoutCredentials(r), owner)
		}
	}
}

const challengeHeader = "WWW-Authenticate"

// Challenge stands before the server's authenticator, whose 401 does not say
// what it wants. Without that, a browser never asks for a password.
func Challenge(next http.Handler, authenticator string) http.Handler {
	scheme := "Bearer"
	if authenticator == "basicauth" {
		scheme = "Basic"
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(challengeHeader, scheme+` realm="runfailure"`)
		next.ServeHTTP(w, r)
	})
}

// knows defeats DNS rebinding, which needs a name that the other site controls.
func (g Guard) knows(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	is := func(name string) bool {
		return strings.EqualFold(strings.TrimSuffix(host, "."), strings.TrimSuffix(name, "."))
	}
	return is("localhost") || slices.Contains(g.AllowedHosts, AnyHost) || slices.ContainsFunc(g.AllowedHosts, is)
}

// crossSite reports whether another site's page made the request. Following a
// link, as from an alert, does not count: that page cannot read the answer.
func crossSite(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin", "none":
		return false
	case "":
		// Browsers send Sec-Fetch-Site only over HTTPS and to loopback.
		origin, err := url.Parse(r.Header.Get("Origin"))
		return r.Header.Get("Origin") != "" && (err != nil || origin.Host != r.Host)
	}
	return r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Mode") != "navigate" || r.Header.Get("Sec-Fetch-Dest") != "document"
}

func (g Guard) withoutCredentials(r *http.Request) *http.Request {
	if len(g.AuthParameters) == 0 {
		return r
	}
	query := r.URL.Query()
	for _, name := range g.AuthParameters {
		query.Del(name)
	}
	r = r.Clone(r.Context())
	r.URL.RawQuery = query.Encode()
	return r
}
