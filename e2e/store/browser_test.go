package store_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
)

// reboundHost stands for another site's name that has come to resolve to loopback.
const reboundHost = "rebound.test"

// browser is one tab of a headless Chromium that can reach only 127.0.0.1.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) browser {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	require.NoError(t, err, "install Chromium, or set CHROMIUM to its path")
	allocator, stopAllocator := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.StartTimeout(harness.Deadline), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP "+reboundHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	ctx, stopTab := chromedp.NewContext(allocator)
	t.Cleanup(func() { stopTab(); stopAllocator() })
	require.NoError(t, chromedp.Do(ctx))
	return browser{t, ctx}
}

// load does something that loads a page, and returns the page's status.
func (b browser) load(action chromedp.Action[chromedp.Void]) int {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Deadline)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, action)
	require.NoError(b.t, err)
	require.NotNil(b.t, response, "no page was loaded")
	return int(response.Status)
}

func (b browser) open(link string) int {
	b.t.Helper()
	return b.load(chromedp.Navigate(link))
}

// follow uses the keyboard, since a click in the middle of a link that wraps can miss it.
func (b browser) follow(selector string) int {
	b.t.Helper()
	require.NotEmpty(b.t, b.all(selector), selector)
	return b.load(chromedp.Steps(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent("\r")))
}

func (b browser) search(id string) int {
	b.t.Helper()
	return b.load(chromedp.SendKeys(chromedp.CSS("[type=search]"), id+"\r"))
}

// all returns the visible text of each element that matches, on one line.
func (b browser) all(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => (e.innerText ?? "").trim().replace(/\s+/g, " "))`, selector))
}

func (b browser) text(selector string) string {
	b.t.Helper()
	return strings.Join(b.all(selector), " | ")
}

func evaluate[T any](b browser, script string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func run[T any](b browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Deadline)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err)
	return result
}
