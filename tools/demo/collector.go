package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	patience     = time.Minute
	pollInterval = 100 * time.Millisecond
)

// collector is the running distribution. It prints verdicts to our standard output.
type collector struct {
	otlp, page string
	command    *exec.Cmd
	// exited is closed once exitErr is set.
	exited  chan struct{}
	exitErr error
}

func startCollector(scratch string) (*collector, error) {
	addresses, err := freeAddresses(2)
	if err != nil {
		return nil, err
	}
	c := &collector{otlp: addresses[0], page: addresses[1], exited: make(chan struct{})}
	c.command = exec.Command("bin/otelcol-runfailure", "--config", "config/demo.yaml")
	c.command.Stdout, c.command.Stderr = os.Stdout, os.Stderr
	c.command.Env = append(os.Environ(),
		"DEMO_OTLP_ENDPOINT="+c.otlp, "DEMO_PAGE_ENDPOINT="+c.page, "DEMO_DATABASE="+filepath.Join(scratch, "runs.db"))
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		c.exitErr = c.command.Wait()
		close(c.exited)
	}()
	return c, nil
}

// freeAddresses lets the system choose, since a real collector may have the usual ports.
func freeAddresses(count int) ([]string, error) {
	addresses := make([]string, count)
	for i := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses[i] = listener.Addr().String()
	}
	return addresses, nil
}

// listening looks at the receiver, which starts last.
func (c *collector) listening() bool {
	connection, err := net.Dial("tcp", c.otlp)
	return err == nil && connection.Close() == nil
}

func (c *collector) await(ctx context.Context, what string, done func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !done() {
		select {
		case <-c.exited:
			return errors.New("the collector stopped early")
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func (c *collector) stop() error {
	// This fails only if the collector has gone already, as after Ctrl-C.
	_ = c.command.Process.Signal(os.Interrupt)
	defer time.AfterFunc(patience, func() { _ = c.command.Process.Kill() }).Stop()
	<-c.exited
	if c.exitErr != nil {
		return fmt.Errorf("collector: %w", c.exitErr)
	}
	return nil
}
