// Command go-agent is a refund agent with a scripted model, traced by hand with
// the OpenTelemetry SDK. With -checkpoint it asks before it answers, and with
// -gate its exit code follows its own verdict.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

const (
	exitDone      = 0
	exitNotDone   = 1
	exitNoVerdict = 2
)

const exportTimeout = 10 * time.Second

func main() {
	code, err := run(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, "go-agent:", err)
	}
	os.Exit(code)
}

func run(ctx context.Context) (exitCode int, err error) {
	names := strings.Join(slices.Sorted(maps.Keys(scripts)), ", ")
	scriptName := flag.String("script", "recovers", "what happens: "+names)
	otlp := flag.String("otlp", "http://127.0.0.1:4318", "`URL` of the collector's OTLP/HTTP receiver")
	store := flag.String("gate", "", "`URL` of the run store; exit 0 only if it finds the run clean or recovered")
	checkpoints := flag.String("checkpoint", "", "`URL` of the run store; ask it before the final answer")
	wait := flag.Duration("wait", 30*time.Second, "how long -gate waits for the verdict")
	flag.Parse()
	script, known := scripts[*scriptName]
	if !known {
		return exitNoVerdict, fmt.Errorf("-script: %q is not one of %s", *scriptName, names)
	}

	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(*otlp+"/v1/traces"))
	if err != nil {
		return exitNoVerdict, err
	}
	provider := sdktrace.NewTracerProvider(
		sdktrace.WithBatcher(exporter),
		sdktrace.WithResource(resource.NewSchemaless(attribute.String("service.name", "support"))),
	)

	// ForceFlush, unlike Shutdown, reports a failed export.
	flush := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, exportTimeout)
		defer cancel()
		if err := provider.ForceFlush(ctx); err != nil {
			return fmt.Errorf("sending the spans: %w", err)
		}
		return nil
	}

	// A new id for each attempt, or the gate could read an earlier attempt's verdict.
	runID := "refund-" + rand.Text()
	agent := agent{tracer: provider.Tracer("go-agent"), flush: flush, store: *checkpoints, script: script}
	fmt.Printf("Run %s\nThe agent says: %s\n", runID, agent.run(ctx, runID))

	if err := flush(ctx); err != nil && *store == "" {
		return exitDone, err
	} else if err != nil {
		return exitNoVerdict, err
	}
	if *store == "" {
		return exitDone, nil
	}

	report, err := await(ctx, *store, "run", runID, *wait)
	if err != nil {
		return exitNoVerdict, err
	}
	fmt.Printf("The verdict is %s: %s\n", report.Verdict, report.Summary)
	if !report.done() {
		return exitNotDone, nil
	}
	return exitDone, nil
}
