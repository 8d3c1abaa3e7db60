package notify

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/exporter/runstore/internal/storetest"
	"github.com/runfailure/runfailure/internal/model/report"
)

// channel is a store, its notifier and a receiver that holds each post until the test answers it.
type channel struct {
	*storetest.Store
	t        *testing.T
	notifier Notifier
	stored   <-chan struct{}
	posts    chan string
	statuses chan int
}

func newChannel(t *testing.T, format Format) *channel {
	t.Helper()
	c := &channel{Store: storetest.New(t), t: t, posts: make(chan string), statuses: make(chan int)}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case c.posts <- string(body):
			w.Header().Set("Location", "/login")
			w.WriteHeader(<-c.statuses)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(receiver.Close)
	c.stored = c.DB.KeepNotices()
	c.notifier = Notifier{
		DB: c.DB, Client: receiver.Client(), Endpoint: receiver.URL + "/secret", Format: format,
		PageURL: "https://runs.example/", Clock: c.Time, Logger: c.Logger,
	}
	return c
}

func (c *channel) start() {
	ctx, stop := context.WithCancel(c.t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.notifier.Run(ctx, c.stored)
	}()
	c.t.Cleanup(func() { stop(); <-done })
}

func (c *channel) answer(status int) gjson.Result {
	c.t.Helper()
	select {
	case body := <-c.posts:
		c.statuses <- status
		return gjson.Parse(body)
	case <-time.After(time.Minute):
		require.FailNow(c.t, "no notice came")
		return gjson.Result{}
	}
}

// awaitSleep returns once the notifier waits for the clock.
func (c *channel) awaitSleep() {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	require.NoError(c.t, c.Time.BlockUntilContext(ctx, 1))
}

func (c *channel) set(r report.Report, state filter.State) {
	c.t.Helper()
	_, err := c.SetState(c.t.Context(), "", r.Problems[0], filter.Change{State: state})
	require.NoError(c.t, err)
}

// failedNow is a run that has just ended.
func failedNow(id, tool string) report.Report {
	return sample.Later(sample.Failed(id, tool), sample.Now.Sub(sample.Start))
}

func TestAProblemIsAnnouncedWhenNewAndWhenItRegresses(t *testing.T) {
	c, first := newChannel(t, FormatJSON), failedNow("a", "deploy")
	c.start()
	c.Judge(first, failedNow("b", "deploy"))
	notice := c.answer(200)
	assert.Equal(t, `["new","deploy",2,"https://runs.example/problem?id=`+first.Problems[0]+`"]`, notice.Get("[event,problem.tool,problem.runs,url]").Raw)

	c.Judge(failedNow("c", "deploy"))
	c.set(first, filter.StateResolved)
	c.Judge(failedNow("d", "deploy"), failedNow("e", "deploy"))
	assert.Equal(t, `["regressed","regressed"]`, c.answer(200).Get("[event,problem.state]").Raw)

	c.Judge(failedNow("f", "deploy"), failedNow("g", "send"))
	assert.Equal(t, "send", c.answer(200).Get("problem.tool").Str, "nothing came in between")
}

func TestWhatWasMutedOrRevisedMeanwhileIsNotAnnounced(t *testing.T) {
	c, muted, redone := newChannel(t, FormatJSON), sample.Failed("a", "muted"), sample.Clean("b")
	redone.Revision = 2
	c.Judge(muted, sample.Failed("b", "redone"), redone, sample.Failed("c", "send"))
	c.set(muted, filter.StateMuted)
	c.start()
	assert.Equal(t, "send", c.answer(200).Get("problem.tool").Str)

	c.Judge(sample.Failed("d", "muted"), sample.Failed("e", "redone"))
	assert.Equal(t, `["new","redone"]`, c.answer(200).Get("[event,problem.tool]").Raw, "nobody has been told of it yet")
}

func TestARefusedNoticeIsTriedAgainAndHoldsUpNoOther(t *testing.T) {
	c := newChannel(t, FormatJSON)
	c.Judge(sample.Failed("a", "deploy"))
	c.start()
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusBadRequest, http.StatusFound} {
		assert.Equal(t, "deploy", c.answer(status).Get("problem.tool").Str)
		c.awaitSleep()
		if status == http.StatusFound {
			c.Judge(sample.Failed("b", "send"))
		}
		c.Time.Advance(2 * maxRetry)
	}
	assert.Equal(t, "send", c.answer(200).Get("problem.tool").Str)
	assert.Equal(t, "deploy", c.answer(200).Get("problem.tool").Str)
	assert.Contains(t, fmt.Sprint(c.Logs.All()[0].ContextMap()), "503")
}

func TestAReceiverThatIsDownIsLoggedWithoutItsAddress(t *testing.T) {
	c := newChannel(t, FormatJSON)
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	c.notifier.Endpoint = gone.URL + "/secret"
	c.Judge(sample.Failed("a", "deploy"))
	c.start()
	c.awaitSleep()
	line := fmt.Sprint(c.Logs.All()[0].ContextMap())
	assert.Contains(t, line, "refused")
	assert.NotContains(t, line, "secret")
}

func TestAFloodIsSlowedAndThenOnlyCounted(t *testing.T) {
	const problems = 80
	c := newChannel(t, FormatJSON)
	var reports []report.Report
	for i := range problems {
		reports = append(reports, sample.Failed(fmt.Sprint(i), fmt.Sprint("tool", i)))
	}
	c.Judge(reports...)
	c.start()
	for sent := int64(0); ; sent++ {
		if sent >= burst {
			c.awaitSleep()
			c.Time.Advance(interval + time.Millisecond)
		}
		if notice := c.answer(200); notice.Get("event").Str == "more" {
			assert.Equal(t, problems-sent, notice.Get("count").Int())
			assert.Less(t, sent, int64(problems-1))
			return
		}
	}
}

func TestANameStaysTextInSlack(t *testing.T) {
	c, r := newChannel(t, FormatSlack), sample.Failed("a", "<!channel> *a* & <https://other.example|b>"+strings.Repeat("&", 5000))
	r.Tenant, r.Run.Version = "x-tenant=acme", "<2>"
	c.Judge(r)
	c.start()
	notice := c.answer(200)
	for _, path := range []string{"text", "blocks.0.text.text"} {
		text := notice.Get(path).Str
		assert.Contains(t, text, "New problem: &lt;!channel&gt; *a* &amp; ")
		assert.Contains(t, text, "version &lt;2&gt; · 1 run · tenant x-tenant=acme")
		assert.NotContains(t, text, "<")
		assert.Less(t, len(text), 3000)
	}
	assert.Equal(t, `[false,"plain_text"]`, notice.Get("[mrkdwn,blocks.0.text.type]").Raw)
	assert.Equal(t, "<https://runs.example/problem?id="+r.Problems[0]+"|Open in runfailure>", notice.Get("blocks.1.text.text").Str)
}
