package harness

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Process is a program that runs in the background until its test ends.
type Process struct {
	tb     testing.TB
	cmd    *exec.Cmd
	output *syncBuffer
	exited chan struct{}
}

// StartProcess starts cmd and collects its output, whose end is printed if the test fails.
func StartProcess(tb testing.TB, cmd *exec.Cmd) *Process {
	tb.Helper()
	p := &Process{tb: tb, cmd: cmd, output: &syncBuffer{}, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p.output, p.output
	cmd.SysProcAttr = diesWithParent()
	require.NoError(tb, cmd.Start())
	go func() {
		_ = cmd.Wait() // the outcome is read from ProcessState
		close(p.exited)
	}()
	tb.Cleanup(func() {
		p.Kill()
		if tb.Failed() {
			tb.Logf("end of the output of %s:\n%s", cmd.Path, lastLines(p.Log(), 30))
		}
	})
	return p
}

// Log is everything that the process has written to stdout and stderr.
func (p *Process) Log() string { return p.output.String() }

// Kill ends the process as kill -9 does, unless it has ended already.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended
	<-p.exited
}

// Stop sends SIGTERM and requires a clean exit.
func (p *Process) Stop() {
	p.tb.Helper()
	p.Terminate()
	require.True(p.tb, p.cmd.ProcessState.Success(), "after SIGTERM: %s", p.cmd.ProcessState)
}

// Terminate sends SIGTERM and waits for the exit, whatever its status.
func (p *Process) Terminate() {
	p.tb.Helper()
	require.NoError(p.tb, p.cmd.Process.Signal(syscall.SIGTERM))
	select {
	case <-p.exited:
	case <-time.After(Deadline):
		p.tb.Fatalf("%s is still running %s after SIGTERM", p.cmd.Path, Deadline)
	}
}

// AwaitLog waits until the output holds text at least count times.
func (p *Process) AwaitLog(text string, count int) {
	p.tb.Helper()
	deadline := time.After(Deadline)
	for strings.Count(p.Log(), text) < count {
		select {
		case <-p.exited:
			require.GreaterOrEqual(p.tb, strings.Count(p.Log(), text), count,
				"%s ended (%s) before it wrote %q", p.cmd.Path, p.cmd.ProcessState, text)
		case <-deadline:
			p.tb.Fatalf("%s did not write %q within %s", p.cmd.Path, text, Deadline)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Result is what a finished command left behind.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// CLI runs bin/runfailure in the repository's root. Stdin may be nil.
func CLI(tb testing.TB, stdin io.Reader, args ...string) Result {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), Deadline)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, Binary(tb, "runfailure"), args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = Path(tb, "."), stdin, &stdout, &stderr
	err := cmd.Run()
	require.NoError(tb, ctx.Err(), "runfailure %v:\n%s", args, stderr.String())
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(tb, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

func environ(extra map[string]string) []string {
	env := os.Environ()
	for key, value := range extra {
		env = append(env, key+"="+value)
	}
	return env
}

func lastLines(text string, count int) string {
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "")
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
