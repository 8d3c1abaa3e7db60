package guard

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/tenant"
)

// serve answers an admitted request with its tenant and query string.
func serve(g Guard, w *httptest.ResponseRecorder, r *http.Request) *httptest.ResponseRecorder {
	g.Protect(func(w http.ResponseWriter, r *http.Request, owner tenant.ID) {
		_, _ = w.Write([]byte(string(owner) + r.URL.RawQuery))
	}, func(w http.ResponseWriter, refusal Refusal) { w.WriteHeader(refusal.Status) })(w, r)
	return w
}

func request(method, host string, headers map[string]string) *http.Request {
	r := httptest.NewRequest(method, "/", http.NoBody)
	r.Host = host
	for name, value := range headers {
		r.Header.Set(name, value)
	}
	return r
}

func TestHosts(t *testing.T) {
	for host, status := range map[string]int{
		"localhost:4319": 200, "LOCALHOST.": 200, "127.0.0.1:4319": 200, "[::1]:4319": 200, "192.0.2.7": 200, "Runs.example:443": 200,
		"rebound.example:4319": 403, "localhost.rebound.example": 403, "127.0.0.1.rebound.example": 403, "x.runs.example": 403, "": 403,
	} {
		r := request(http.MethodGet, host, map[string]string{"Sec-Fetch-Site": "same-origin", "X-Forwarded-Host": "localhost"})
		assert.Equal(t, status, serve(Guard{AllowedHosts: []string{"runs.example"}}, httptest.NewRecorder(), r).Code, host)
		assert.Equal(t, 200, serve(Guard{AllowedHosts: []string{AnyHost}}, httptest.NewRecorder(), r).Code, host)
	}
}

func TestOtherSites(t *testing.T) {
	fetch := func(site, mode, dest string) map[string]string {
		return map[string]string{"Sec-Fetch-Site": site, "Sec-Fetch-Mode": mode, "Sec-Fetch-Dest": dest}
	}
	for name, test := range map[string]struct {
		method  string
		headers map[string]string
		status  int
	}{
		"a program":                        {http.MethodDelete, nil, 200},
		"the address bar":                  {http.MethodGet, fetch("none", "navigate", "document"), 200},
		"a link in an alert":               {http.MethodGet, fetch("cross-site", "navigate", "document"), 200},
		"a frame":                          {http.MethodGet, fetch("cross-site", "navigate", "iframe"), 403},
		"a script tag":                     {http.MethodGet, fetch("cross-site", "no-cors", "script"), 403},
		"another port of the same host":    {http.MethodGet, fetch("same-site", "cors", "empty"), 403},
		"a delete":                         {http.MethodDelete, fetch("cross-site", "cors", "empty"), 403},
		"plain HTTP, from the page":        {http.MethodDelete, map[string]string{"Origin": "http://localhost:4319"}, 200},
		"plain HTTP, from another site":    {http.MethodDelete, map[string]string{"Origin": "http://other.example"}, 403},
		"plain HTTP, from a sandboxed one": {http.MethodGet, map[string]string{"Origin": "null"}, 403},
	} {
		w := serve(Guard{}, httptest.NewRecorder(), request(test.method, "localhost:4319", test.headers))
		assert.Equal(t, test.status, w.Code, name)
		assert.Contains(t, w.Header().Get("Content-Security-Policy"), "default-src 'none'", name)
	}
}

func TestAnOriginListedInCORSIsAdmitted(t *testing.T) {
	w := httptest.NewRecorder()
	w.Header().Set("Access-Control-Allow-Origin", "https://portal.example")
	r := request(http.MethodGet, "localhost", map[string]string{"Sec-Fetch-Site": "cross-site", "Origin": "https://portal.example"})
	assert.Equal(t, 200, serve(Guard{}, w, r).Code)
}

func TestAHeaderThatAProxyAppendsToNamesNeitherTenant(t *testing.T) {
	r := request(http.MethodGet, "localhost", map[string]string{"X-Tenant": "forged"})
	r.Header.Add("X-Tenant", "acme")
	assert.Equal(t, "x-tenant=forged&x-tenant=acme", serve(Guard{MetadataKeys: []string{"x-tenant"}}, httptest.NewRecorder(), r).Body.String())
}

func TestCredentialsDoNotReachTheRoutes(t *testing.T) {
	r := httptest.NewRequest(http.MethodGet, "http://localhost/?token=secret&wait=1s", http.NoBody)
	assert.Equal(t, "wait=1s", serve(Guard{AuthParameters: []string{"token"}}, httptest.NewRecorder(), r).Body.String())
}
