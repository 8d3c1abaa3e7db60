package main

import (
	"context"
	"errors"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// The job's steps: find the order, get approval, pay.
const (
	stepFound = iota + 1
	stepApproved
	stepPaid
)

type agent struct {
	tracer trace.Tracer
	flush  func(context.Context) error
	// store answers checkpoints. Without it the agent does not ask.
	store     string
	script    script
	toolCalls int
	// completed is the last step that is done.
	completed int
}

// run is the agent's loop. Its span is the parent of all the others, which inherit its run id.
func (a *agent) run(ctx context.Context, runID string) (answer string) {
	ctx, span := a.tracer.Start(ctx, "invoke_agent refunds", trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "invoke_agent"),
		attribute.String("gen_ai.agent.name", "refunds"),
		attribute.String("runfailure.run.id", runID),
		attribute.Int("runfailure.steps.total", stepPaid),
	))
	defer func() {
		span.SetAttributes(attribute.Int("runfailure.steps.completed", a.completed))
		span.End()
	}()

	advised := false
	for turn := 1; ; turn++ {
		reply, callID := a.chat(ctx), "call_"+strconv.Itoa(turn)
		if reply.tool != "" {
			a.toolCalls++
		}
		switch reply.tool {
		case "get_order":
			a.startTool(ctx, reply, callID).End()
			a.completed = stepFound
		case "refund_order":
			if a.completed < stepApproved && !a.askApproval(ctx) {
				// The call has a span although it never ran, because the model asked for it.
				paused := a.startTool(ctx, reply, callID)
				paused.SetAttributes(attribute.String("runfailure.call.declared", "waiting"))
				paused.End()
				return "I am waiting for approval."
			}
			a.refund(ctx, reply, callID)
		default:
			if a.store == "" {
				return reply.text
			}
			// The model is stopped once, so that a failure which it cannot fix still gets an answer.
			advice := a.checkpoint(ctx)
			if advice == "" || advised {
				return reply.text
			}
			advised = true
			a.script.tell(advice)
		}
	}
}

func (a *agent) chat(ctx context.Context) reply {
	_, span := a.tracer.Start(ctx, "chat scripted", trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "chat"),
		attribute.String("gen_ai.request.model", "scripted"),
	))
	defer span.End()
	reply, finish := next(&a.script.replies), "stop"
	if reply.tool != "" {
		finish = "tool_calls"
	}
	span.SetAttributes(
		attribute.StringSlice("gen_ai.response.finish_reasons", []string{finish}),
		attribute.Int("gen_ai.usage.input_tokens", 100),
		attribute.Int("gen_ai.usage.output_tokens", 20),
	)
	return reply
}

// startTool records no arguments, which may be private. The target is enough to recognise a redo.
func (a *agent) startTool(ctx context.Context, call reply, callID string) trace.Span {
	_, span := a.tracer.Start(ctx, "execute_tool "+call.tool, trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "execute_tool"),
		attribute.String("gen_ai.tool.name", call.tool),
		attribute.String("gen_ai.tool.call.id", callID),
		attribute.String("runfailure.call.target", "order/"+call.order),
	))
	return span
}

// refund asks a second time when a reply is lost. The call id is the idempotency key, so that cannot pay twice.
func (a *agent) refund(ctx context.Context, call reply, callID string) {
	err := a.tryRefund(ctx, call, callID)
	if errors.Is(err, errReplyLost) {
		err = a.tryRefund(ctx, call, callID)
	}
	if err == nil {
		a.completed = stepPaid
	}
}

func (a *agent) tryRefund(ctx context.Context, call reply, callID string) error {
	span := a.startTool(ctx, call, callID)
	defer span.End()
	result := next(&a.script.refunds)
	if result.err != nil {
		span.SetStatus(codes.Error, result.err.Error())
	}
	if errors.Is(result.err, errReplyLost) {
		span.SetAttributes(attribute.String("runfailure.call.declared", "uncertain"))
	}
	if result.replayed {
		span.SetAttributes(attribute.Bool("runfailure.call.replay", true))
	}
	return result.err
}

// askApproval reports whether a person has approved, which they do with a changed amount.
func (a *agent) askApproval(ctx context.Context) bool {
	a.interaction(ctx, "requested")
	if a.script.nobodyAnswers {
		return false
	}
	a.interaction(ctx, "modified", attribute.StringSlice("runfailure.interaction.modified_fields", []string{"amount"}))
	a.completed = stepApproved
	return true
}

// interaction ends its span at once, since a span that lasted the whole wait would not be sent until it was over.
func (a *agent) interaction(ctx context.Context, state string, more ...attribute.KeyValue) {
	_, span := a.tracer.Start(ctx, "approval "+state, trace.WithAttributes(more...), trace.WithAttributes(
		attribute.String("runfailure.interaction.id", "approve-refund"),
		attribute.String("runfailure.interaction.state", state),
	))
	span.End()
}
