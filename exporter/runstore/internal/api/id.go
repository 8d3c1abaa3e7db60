package api

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// idInQuery stands in the path for an id that is in the query. Browsers and
// proxies take "." and ".." out of a path, however they are spelt.
const idInQuery = "-"

func idOf(r *http.Request, query url.Values) (string, error) {
	if query.Has("id") && r.PathValue("id") != idInQuery {
		return "", errors.New("id: the path has one already; write " + idInQuery + " in its place")
	}
	return cmp.Or(query.Get("id"), r.PathValue("id")), nil
}

// RunLink is the address of a run's report, relative to the server's root.
func RunLink(id string) string {
	if id == "." || id == ".." {
		return prefix[1:] + "/runs/" + idInQuery + "?id=" + id
	}
	return prefix[1:] + "/runs/" + url.PathEscape(id)
}

var dotsForID = regexp.MustCompile(`^` + prefix + `/(?:runs|checkpoints)/\.\.?(?:/calls)?$`)

// KeepDots stands before the mux, which would take the ids "." and ".." for a path to be cleaned.
func KeepDots(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if dotsForID.MatchString(r.URL.EscapedPath()) {
			r = r.Clone(r.Context())
			r.URL.RawPath = strings.ReplaceAll(r.URL.Path, ".", "%2E")
		}
		next.ServeHTTP(w, r)
	})
}
