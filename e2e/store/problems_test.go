package store_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestFromAProblemToItsRunsAndItsState(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	s.judge(versioned("1", 100, time.Now().Add(-2*time.Hour), fine, refused))
	s.judge(versioned("2", 200, time.Now().Add(-time.Minute), unauthorized.With("customer.id", "a&b"), unauthorized, unauthorized, fine))

	b.open(s.URL)
	require.Equal(t, 200, b.follow(".top nav a:first-child"))
	assert.Equal(t, "3 runs | 1 run", b.text(".problems .affected"))
	assert.Regexp(t, `^update_ticket failed.*401.* \| refund_order failed: card expired$`, b.text(".problems .title"))
	assert.Equal(t, "2 | 1", b.text(".problems .version"))
	assert.Len(t, b.all(".trend rect"), 2)

	require.Equal(t, 200, b.follow(".problems .title"))
	assert.Equal(t, "2 3 of 4 75% | 1 0 of 2 0%", b.text("#versions tbody tr"))
	b.follow("button[value=muted]")
	assert.Contains(t, b.text(".verdict .badge"), "MUTED UNTIL")
	b.follow("#runs")
	assert.Len(t, b.all(".runs li"), 3)
	b.follow(".runs .attribute")
	assert.Len(t, b.all(".runs li"), 1)
	b.follow(".summary")
	assert.Equal(t, "customer.id | a&b", b.text("#attributes dt, #attributes dd"))
	assert.Equal(t, 200, b.follow("#problems a"))

	b.open(s.URL + "/problems")
	assert.Equal(t, "open | muted", b.text(".problems .badge")[:len("open | muted")], "what is muted sinks")
	b.follow("button[value=resolved]")
	assert.Equal(t, "all 2 | open 0 | regressed 0 | muted 1 | resolved 1", b.text("#states a"))
	s.judge(versioned("2", 300, time.Now(), refused))
	b.open(s.URL + "/problems?state=regressed")
	assert.Equal(t, "refund_order failed: card expired", b.text(".problems .title"))

	b.search("customer.id = a&b")
	assert.Len(t, b.all(".runs li"), 1)
}

func TestAnotherSitesFormChangesNoState(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	problem := s.verdict(s.send(1, agenttest.Run(agenttest.FailedWrite("a.txt")))).Get("problems.0").Str
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method=post action="%s/problems"><input name=problem value=%q><button name=state value=muted>Mute</button></form>`, s.URL, problem)
	}))
	defer site.Close()
	b.open(site.URL)
	assert.Equal(t, 403, b.follow("button"))
	b.open(s.URL + "/problems")
	assert.Equal(t, "open", b.text(".problems .badge"))
}
