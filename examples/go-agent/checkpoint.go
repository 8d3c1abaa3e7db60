package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
)

// checkpointWait is longer than the processor's default grace, for which it may wait for a late span.
const checkpointWait = 10 * time.Second

// checkpoint asks how the run stands so far. It returns advice for the model if something is left to redo.
func (a *agent) checkpoint(ctx context.Context) (advice string) {
	id := rand.Text()
	_, span := a.tracer.Start(ctx, "checkpoint", trace.WithAttributes(
		attribute.String("runfailure.checkpoint", id),
		attribute.Int("runfailure.checkpoint.tool_calls", a.toolCalls),
	))
	span.End()

	var answer report
	err := a.flush(ctx)
	if err == nil {
		answer, err = await(ctx, a.store, "checkpoint", id, checkpointWait)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "go-agent: the answer goes out unchecked:", err)
	}
	if answer.Verdict != "failed" {
		return ""
	}
	return answer.Advice
}
