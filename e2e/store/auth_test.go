package store_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func basic(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }

func startWithAuth(t *testing.T, authenticator, settings string) store {
	t.Helper()
	return startStore(t, "extensions::"+authenticator+": "+settings, "service::extensions: ["+authenticator+"]",
		"exporters::run_store::auth::authenticator: "+authenticator)
}

const oneUser = `{htpasswd: {inline: "oncall:secret"}}`

func TestTheShippedAuthenticatorsCoverEveryRoute(t *testing.T) {
	for _, test := range []struct{ authenticator, settings, right, wrong string }{
		{"basicauth", oneUser, basic("oncall:secret"), basic("oncall:guess")},
		{"bearertokenauth", `{token: secret}`, "Bearer secret", "Bearer guess"},
	} {
		t.Run(test.authenticator, func(t *testing.T) {
			s := startWithAuth(t, test.authenticator, test.settings)
			id := s.send(1, refused)
			_, verdict := ask(t, http.MethodGet, s.api(id)+"?wait=2m", "", "Authorization", test.right)
			for _, request := range []struct {
				method, link string
				status       int
			}{
				{http.MethodGet, s.URL + "/problems", http.StatusOK},
				{http.MethodGet, s.URL + "/api/v1/changes", http.StatusOK},
				{http.MethodPatch, s.URL + "/api/v1/problems/" + verdict.Get("problems.0").Str, http.StatusOK},
				{http.MethodDelete, s.api(id), http.StatusNoContent},
			} {
				var statuses []int
				for _, credentials := range []string{"", test.wrong, test.right} {
					status, _ := ask(t, request.method, request.link, `{"state": "muted"}`, "Authorization", credentials)
					statuses = append(statuses, status)
				}
				assert.Equal(t, []int{http.StatusUnauthorized, http.StatusUnauthorized, request.status}, statuses, request.link)
			}
			s.AwaitLog("Deleted a run", 1)
			assert.Equal(t, 1, strings.Count(s.Log(), "Changed the state of a problem"))
			assert.NotContains(t, s.Log(), "secret")
		})
	}
}

func TestABrowserLogsInAndItsChangeIsLoggedByName(t *testing.T) {
	s, b := startWithAuth(t, "basicauth", oneUser), startBrowser(t)
	ask(t, http.MethodGet, s.api(s.send(1, refused))+"?wait=2m", "", "Authorization", basic("oncall:secret"))
	// A browser sends these only once the server has asked for them.
	require.Equal(t, 200, b.open(strings.Replace(s.URL, "//", "//oncall:secret@", 1)+"/problems"))
	require.Equal(t, 200, b.follow(`button[value=resolved]`))
	s.AwaitLog(`"username": "oncall"`, 1)
}

func TestAReadOnlyStoreOffersAndTakesNoChange(t *testing.T) {
	s, b := startStore(t, "exporters::run_store::read_only: true"), startBrowser(t)
	id := s.send(1, agenttest.Run(agenttest.FailedWrite("a.txt")))
	problem := s.verdict(id).Get("problems.0").Str
	for _, page := range []string{"/problems", "/problem?id=" + problem} {
		b.open(s.URL + page)
		assert.Empty(t, b.all("main button"))
		status, _ := ask(t, http.MethodPost, s.URL+page, "state=muted&problem="+problem, "Content-Type", "application/x-www-form-urlencoded")
		assert.Equal(t, http.StatusForbidden, status)
	}
	status, _ := ask(t, http.MethodDelete, s.api(id), "")
	assert.Equal(t, http.StatusForbidden, status)
	assert.Contains(t, harness.Get(t, s.URL+"/api/v1/problems"), `"state":"open"`)
}
