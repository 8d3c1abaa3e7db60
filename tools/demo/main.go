// Command demo is `make demo`: it starts the built collector, replays the
// captures named by its arguments, one run each, and leaves the triage page up.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"
)

func main() {
	// With SIGPIPE among these, even `make demo | head` stops the collector.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := run(ctx, os.Args[1:])
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, captures []string) (err error) {
	scratch, err := os.MkdirTemp("", "runfailure-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	c, err := startCollector(scratch)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.stop()) }()
	if err := c.await(ctx, "the collector to listen", c.listening); err != nil {
		return err
	}

	fmt.Printf("\nA collector is taking OTLP at http://%s. Replaying %d runs of real frameworks and coding agents.\n\n", c.otlp, len(captures))
	replay := exec.CommandContext(ctx, "bin/runfailure", append([]string{"replay", "--endpoint", c.otlp}, withLogs(captures)...)...)
	replay.Stderr = os.Stderr
	if err := replay.Run(); err != nil {
		return fmt.Errorf("replay: %w", err)
	}
	page := "http://" + c.page + "/"
	if err := c.await(ctx, "the verdicts", func() bool { return storedRuns(page) >= len(captures) }); err != nil {
		return err
	}

	fmt.Printf("Triage page: %s\n", page)
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Print("This is not a terminal, so the demo stops here. On one, the page stays up.\n\n")
		return nil
	}
	fmt.Print("Press Ctrl-C to stop.\n\n")
	select {
	case <-ctx.Done():
	case <-c.exited:
	}
	return nil
}

// withLogs adds the log records that lie beside a capture's spans.
func withLogs(captures []string) []string {
	var files []string
	for _, spans := range captures {
		files = append(files, spans)
		logs := strings.TrimSuffix(spans, ".otlp.jsonl") + ".logs.jsonl"
		if _, err := os.Stat(logs); err == nil {
			files = append(files, logs)
		}
	}
	return files
}

// storedRuns is 0 while the store does not answer.
func storedRuns(page string) int {
	response, err := (&http.Client{Timeout: patience}).Get(page + "api/v1/runs")
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	var list struct{ Runs []json.RawMessage }
	if json.NewDecoder(response.Body).Decode(&list) != nil {
		return 0
	}
	return len(list.Runs)
}
