package store_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page in this directory")

func TestEveryPageFitsItsWindow(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	random := rand.New(rand.NewPCG(1, 2))
	var spans []ptrace.Span
	const runs = 150
	var deployed int
	for n := range uint64(runs) {
		if n == runs/2 {
			deployed = len(spans)
		}
		script := usualRuns[min(random.IntN(3*len(usualRuns)), len(usualRuns)-1)].With(wire.AttrRunID, fmt.Sprint("ticket-", 4100+n))
		if deployed > 0 && n%5 == 0 {
			script = unauthorized.With(wire.AttrRunID, fmt.Sprint("ticket-", 4100+n))
		}
		script = script.With("customer.id", fmt.Sprint("c-", n%7))
		spans = append(spans, script.Spans(n+10, time.Now().Add(-time.Minute-time.Duration(runs-n)*time.Duration(50+random.IntN(9))*time.Second))...)
	}
	long := strings.Repeat("long", 30)
	spans = append(spans, release.With(wire.AttrRunID, "release-2.14").Spans(1, time.Now().Add(-3*time.Minute))...)
	spans = append(spans, agenttest.Run(agenttest.Tool(long, "", "").Failed(long), agenttest.Tool(long, "", "")).With(wire.AttrRunID, long).Spans(2, time.Now().Add(-2*time.Hour))...)
	spans = append(spans, agenttest.Agent().With(wire.AttrRunID, "empty").Spans(3, time.Now().Add(-time.Hour))...)
	spans = append(spans, agenttest.Run(agenttest.Tool(long, "{}", "").Failed(long)).
		With(wire.AttrRunID, "long").With("customer.id", long).Spans(4, time.Now().Add(-time.Hour))...)
	for _, span := range spans {
		span.SetSpanID(scrambled(span.SpanID()))
		span.SetParentSpanID(scrambled(span.ParentSpanID()))
	}
	// The later half of the usual runs, and those after them, are of a second version.
	for version, part := range map[string][]ptrace.Span{"2.13.0": spans[:deployed], "2.14.0": spans[deployed:]} {
		traces := agenttest.Batch(part...)
		traces.ResourceSpans().At(0).Resource().Attributes().PutStr("service.version", version)
		s.sender.Send(traces)
	}
	for _, id := range []string{"release-2.14", long, "empty", fmt.Sprint("ticket-", 4100+runs/2-1), fmt.Sprint("ticket-", 4100+runs-1)} {
		s.verdict(id)
	}

	pages := map[string]string{
		"list": s.URL, "tools": s.URL + "/tools", "failed": s.page("release-2.14"), "unknown": s.page(long),
		"empty": s.page("empty"), "search": s.page("ticket-410"), "problems": s.URL + "/problems",
		"problem":      s.URL + "/problem?id=" + s.verdict("ticket-4175").Get("problems.0").Str,
		"long-problem": s.URL + "/problem?id=" + s.verdict("long").Get("problems.0").Str,
	}
	for name, link := range pages {
		b.open(link)
		b.inspect(name)
		if name == "list" || name == "problems" {
			assert.Less(t, evaluate[float64](b, `document.querySelector(".runs li, .problems li").offsetTop`), windowHeight/2.0, "the first row of %s", name)
		}
	}
}

const windowHeight = 800

// inspect checks that the page fits a desktop and then a phone, and leaves the window narrow.
func (b browser) inspect(name string) {
	b.t.Helper()
	for _, window := range []struct {
		size  string
		width int64
	}{{"wide", 1200}, {"narrow", 360}} {
		run(b, chromedp.EmulateViewport(window.width, windowHeight))
		assert.LessOrEqual(b.t, evaluate[int64](b, `document.documentElement.scrollWidth`), window.width, "%s, %s", name, window.size)
		if *screenshots != "" {
			b.photograph(filepath.Join(*screenshots, name+"-"+window.size))
		}
	}
}

// scrambled makes a numbered id look like a real one. An empty id stays empty.
func scrambled(id pcommon.SpanID) pcommon.SpanID {
	binary.BigEndian.PutUint64(id[:], binary.BigEndian.Uint64(id[:])*0x9e3779b97f4a7c15)
	return id
}

func (b browser) photograph(prefix string) {
	b.t.Helper()
	for _, scheme := range []string{"light", "dark"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(prefix+"-"+scheme+".png", run(b, chromedp.FullScreenshot(100)), 0o600))
	}
}

var (
	think = agenttest.LLM().With("gen_ai.request.model", "large-2").
		WithInt("gen_ai.usage.input_tokens", 4210).WithInt("gen_ai.usage.output_tokens", 388)
	lookUp = agenttest.Tool("get_order", `{"order_id":"A-17"}`, `{"status":"shipped"}`)

	release = agenttest.Agent(
		think, agenttest.Tool("read_file", `{"path":"CHANGELOG.md"}`, "text"),
		think, agenttest.Tool("run_command", `{"command":"pnpm test"}`, `{"exit_code":1,"error":"2 tests failed in cart.test.ts"}`),
		think, agenttest.Tool("edit_file", `{"path":"src/cart.ts"}`, "done"),
		agenttest.Tool("run_command", `{"command":"pnpm test"}`, `{"exit_code":0}`),
		agenttest.LLM().With("gen_ai.request.model", "large-2").Threw("RateLimitError", "429 Too Many Requests"),
		think, agenttest.Tool("create_release", `{"name":"v2.14.0"}`, `{"id":81}`),
		agenttest.Tool("run_command", `{"command":"git push origin main"}`, `{"exit_code":128,"error":"remote: permission denied"}`),
		think,
	).With("gen_ai.agent.name", "release-bot")

	// usualRuns ends with the most usual.
	usualRuns = []agenttest.Step{
		agenttest.Run(lookUp, agenttest.Tool("refund_order", `{"order_id":"A-17"}`, `{"error":"card expired"}`)),
		agenttest.Run(agenttest.Tool("send_email", `{"to":"ops"}`, "").Failed("mailbox unavailable")),
		agenttest.Run(agenttest.Tool("charge_card", `{"order_id":"A-17"}`, "").Threw("TimeoutError", "timed out")),
		agenttest.Run(agenttest.FailedWrite("notes.md"), agenttest.Write("notes.md")),
		agenttest.Run(lookUp.Failed("502 Bad Gateway"), lookUp),
		agenttest.Agent(think, lookUp, think.Finish("length")),
		agenttest.Agent(think, agenttest.PausedWrite("budget.xlsx")),
		agenttest.Run(lookUp, agenttest.Write("reply.md")),
	}
)
