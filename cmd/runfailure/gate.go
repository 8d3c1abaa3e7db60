package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/gate"
	"github.com/runfailure/runfailure/cmd/runfailure/internal/otlpclient"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/show/render"
)

const (
	gateCommand    = "gate"
	claudeCodeHook = "claude-code"
)

type gateOptions struct {
	sendOptions
	question                 gate.Question
	store, traceparent, hook string
	storeHeaders, failOn     []string
	wait, settle             time.Duration
}

func newGateCommand() *cobra.Command {
	var options gateOptions
	command := &cobra.Command{
		Use:   gateCommand + " [flags]",
		Short: "Ask a collector how a run stands so far",
		Long: `Send a checkpoint for a run that is still going, and wait for the answer.

Exits 1 with advice for the model if the run so far matches --fail-on, 3 if there is
no answer or a flag is bad, and else 0. With --hook it speaks that program's protocol.`,
		Example: `  runfailure gate --conversation "$SESSION_ID" --tool-calls 4
  runfailure gate --hook claude-code`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return options.run(command.Context()) },
	}
	options.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&options.store, "store", "127.0.0.1:4319", "host:port or `URL` of the run store")
	flags.StringArrayVar(&options.storeHeaders, "store-header", nil, "a header for the store as `name=value`; may be repeated")
	flags.StringVar(&options.traceparent, "traceparent", "", "a W3C `traceparent` of a span in the run (default $TRACEPARENT)")
	flags.StringVar(&options.question.Conversation, "conversation", "", "a conversation `id`, which names its latest run")
	flags.Int64Var(&options.question.ToolCalls, "tool-calls", 0, "how many tool calls the run has made; the answer waits for them")
	flags.StringVar(&options.question.ID, "id", "", "the checkpoint's `id`; one that is repeated gets the same answer (default random)")
	flags.StringSliceVar(&options.failOn, "fail-on", []string{vocab.VerdictFailed.String()}, "the `verdicts` and reasons that stop the agent")
	flags.DurationVar(&options.wait, "wait", 10*time.Second, "how long to wait for the answer; keep it above the processor's grace")
	flags.StringVar(&options.hook, "hook", "", "be the end-of-turn hook of this `program`: "+claudeCodeHook)
	flags.DurationVar(&options.settle, "settle", 500*time.Millisecond, "how long a hook lets the program export before it asks")
	for _, fromHook := range []string{"traceparent", "conversation", "tool-calls", "id"} {
		command.MarkFlagsMutuallyExclusive("hook", fromHook)
	}
	return command
}

func (o *gateOptions) run(ctx context.Context) error {
	failOn, err := report.ParseSelection(o.failOn)
	if err != nil {
		return fmt.Errorf("--fail-on: %w", err)
	}
	client, err := o.gateClient()
	if err != nil {
		return err
	}
	defer client.Collector.Close()
	switch o.hook {
	case "":
		return o.ask(ctx, client, failOn)
	case claudeCodeHook:
		reply, err := (&gate.ClaudeCodeStop{Client: client, Blocks: failOn, Settle: o.settle}).Reply(ctx, os.Stdin)
		if err != nil {
			warnOf(err)
			reply = gate.Unchecked(err)
		}
		reply.Warning = render.Escape(reply.Warning)
		return json.NewEncoder(os.Stdout).Encode(reply)
	default:
		return fmt.Errorf("--hook: %q is not %s", o.hook, claudeCodeHook)
	}
}

func (o *gateOptions) gateClient() (client *gate.Client, err error) {
	if o.wait < 0 || o.question.ToolCalls < 0 {
		return nil, errors.New("--wait and --tool-calls cannot be negative")
	}
	client = &gate.Client{Wait: o.wait}
	if client.Store, err = otlpclient.ParseEndpoint(o.store); err != nil {
		return nil, fmt.Errorf("--store: %w", err)
	}
	if client.StoreHeaders, err = parseHeaders(o.storeHeaders); err != nil {
		return nil, fmt.Errorf("--store-header: %w", err)
	}
	client.Collector, err = o.client(time.Second)
	return client, err
}

func (o *gateOptions) ask(ctx context.Context, client *gate.Client, failOn report.Selection) error {
	q := &o.question
	q.ID = cmp.Or(q.ID, rand.Text())
	// The environment's may be that of a CI job, and not of the conversation that is asked about.
	if q.Conversation == "" {
		o.traceparent = cmp.Or(o.traceparent, os.Getenv("TRACEPARENT"))
	}
	carrier := propagation.MapCarrier{"traceparent": strings.TrimSpace(o.traceparent)}
	switch q.Parent = trace.SpanContextFromContext(propagation.TraceContext{}.Extract(ctx, carrier)); {
	case o.traceparent != "" && !q.Parent.IsValid():
		return fmt.Errorf("the traceparent %.64q is not 00-TRACE_ID-SPAN_ID-FLAGS in lower-case hex", o.traceparent)
	case o.traceparent == "" && q.Conversation == "":
		return errors.New("name the run with --traceparent, $TRACEPARENT or --conversation, or use --hook")
	}

	answer, err := client.Ask(ctx, q)
	switch {
	case err != nil:
		return err
	case failOn.Matches(&answer.Report):
		for line := range strings.Lines(cmp.Or(answer.Advice, gate.Describe(answer))) {
			fmt.Println(render.Escape(strings.TrimSuffix(line, "\n")))
		}
		return errRunsFailed
	case answer.Verdict == vocab.VerdictUnknown:
		warn(gate.Describe(answer))
	default:
		fmt.Println(render.Escape(gate.Describe(answer)))
	}
	return nil
}
