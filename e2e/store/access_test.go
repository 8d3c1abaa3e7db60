package store_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestAnotherSiteCanLinkButNeitherReadNorDelete(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	id := s.send(1, agenttest.Run(agenttest.FailedWrite("a.txt")))
	s.verdict(id)
	fetch := func(link, method string) string {
		return evaluate[string](b, fmt.Sprintf(`fetch(%q, {method: %q}).then(r => String(r.status), () => "blocked")`, link, method))
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href=%q>Open the run</a>`, s.page(id))
	}))
	defer site.Close()

	b.open(site.URL)
	assert.Equal(t, "200", fetch(site.URL, "GET"))
	assert.Equal(t, "blocked", fetch(s.api(id), "GET"))
	assert.Equal(t, "blocked", fetch(s.api(id), "DELETE"))
	assert.Equal(t, 200, b.follow("a"), "a link works, and the run is still there")

	// The mux's own 404 has no content security policy, so it can stand for the page that rebinds its name.
	rebound := func(link string) string { return strings.Replace(link, "127.0.0.1", reboundHost, 1) }
	b.open(rebound(s.URL) + "/elsewhere")
	assert.Equal(t, "403", fetch(rebound(s.api(id)), "GET"))
	assert.Equal(t, "403", fetch(rebound(s.api(id)), "DELETE"))
	assert.Equal(t, "failed", s.verdict(id).Get("verdict").Str)
}

func TestAProxyThatNamesTheTenantServesThePageUnderAPrefix(t *testing.T) {
	s := startStore(t,
		"receivers::otlp::protocols::grpc::include_metadata: true",
		"processors::run_failure::metadata_keys: [x-tenant]", "exporters::run_store::metadata_keys: [x-tenant]")
	for tenant, step := range map[string]agenttest.Step{"acme": agenttest.FailedWrite("a.txt"), "globex": agenttest.Write("a.txt")} {
		s.sender.WithHeader("x-tenant", tenant).Send(agenttest.Batch(agenttest.Run(step).Spans(1, agenttest.Past)...))
	}
	target, err := url.Parse(s.URL)
	require.NoError(t, err)
	mux, id := http.NewServeMux(), agenttest.TraceID(1).String()
	proxy := httptest.NewServer(mux)
	defer proxy.Close()
	for _, tenant := range []string{"acme", "globex"} {
		mux.Handle("/"+tenant+"/", http.StripPrefix("/"+tenant, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Set("X-Tenant", tenant)
		}}))
		harness.Get(t, proxy.URL+"/"+tenant+"/api/v1/runs/"+id+"?wait=2m")
	}

	b := startBrowser(t)
	for tenant, verdict := range map[string]string{"acme": "failed", "globex": "clean"} {
		b.open(proxy.URL + "/" + tenant + "/")
		assert.Equal(t, verdict, b.text(".runs .badge"))
		assert.Equal(t, "grid", evaluate[string](b, `getComputedStyle(document.querySelector("main")).display`), "the style sheet loads")
		require.Equal(t, 200, b.follow(".summary"))
		assert.Equal(t, "x-tenant="+tenant, b.text(".top .tag"))
		require.Equal(t, 200, b.search(id))
		assert.Equal(t, strings.ToUpper(verdict), b.text(".verdict .badge"))
	}
	assert.Equal(t, 400, b.open(s.page(id)), "without the header")
}
