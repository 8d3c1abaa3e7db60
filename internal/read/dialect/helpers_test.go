package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type attrs = map[string]any

type event struct {
	name  string
	attrs attrs
}

// example is a span, and what it must be read as, in the form of describe.
type example struct {
	scope, name string
	attrs       attrs
	status      ptrace.StatusCode
	// message and exception each imply status Error, unless status is set.
	message, exception string
	events             []event
	hasParent          bool

	want string
}

func with(base attrs, more attrs) attrs {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

var (
	agentAttrs = attrs{"gen_ai.operation.name": "invoke_agent"}
	chatAttrs  = attrs{"gen_ai.operation.name": "chat"}
	toolAttrs  = attrs{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "save"}
)

func (e *example) build(tb testing.TB) (pcommon.InstrumentationScope, ptrace.Span) {
	tb.Helper()
	traces := ptrace.NewTraces()
	scoped := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty()
	scoped.Scope().SetName(e.scope)
	span := scoped.Spans().AppendEmpty()
	span.SetName(e.name)
	if e.hasParent {
		span.SetParentSpanID(pcommon.SpanID{1})
	}
	for _, name := range slices.Sorted(maps.Keys(e.attrs)) {
		require.NoError(tb, span.Attributes().PutEmpty(name).FromRaw(e.attrs[name]))
	}
	span.Status().SetMessage(e.message)
	span.Status().SetCode(e.status)
	if e.status == ptrace.StatusCodeUnset && e.message+e.exception != "" {
		span.Status().SetCode(ptrace.StatusCodeError)
	}
	events := e.events
	if e.exception != "" {
		events = append(slices.Clip(events), event{"exception", attrs{"exception.type": e.exception}})
	}
	for _, from := range events {
		to := span.Events().AppendEmpty()
		to.SetName(from.name)
		require.NoError(tb, to.Attributes().FromRaw(from.attrs))
	}
	traces.MarkReadOnly() // a write now panics
	return scoped.Scope(), span
}

// check reads all examples with one reader, so that anything left over from a span shows.
func check(t *testing.T, examples map[string]example) {
	t.Helper()
	var reader Reader
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		e := examples[name]
		assert.Equal(t, e.want, describe(reader.Read(e.build(t))), name)
	}
}

// describe puts all that an observation states, but for error texts, on one line.
func describe(o *Observation) string {
	kinds := map[record.Kind]string{
		record.KindPlain: "plain", record.KindStep: "step", record.KindAgent: "agent",
		record.KindLLM: "llm", record.KindTool: "tool", record.KindToolPart: "part",
	}
	finishes := []string{"", "normal", "tools", "truncated", "filtered", "cancelled", "error"}
	words := []string{o.Dialect, kinds[o.Kind], describeOutcome(o.Ending.Outcome, o.Ending.Cause)}
	add := func(when bool, format string, values ...any) {
		if when {
			words = append(words, fmt.Sprintf(format, values...))
		}
	}
	add(o.Ending.ForEvent, "for-event")
	add(o.Ending.Caught != "" && o.Ending.Outcome == vocab.OutcomeOK, "caught")
	add(o.Resumes, "resumes")
	add(o.Agent != "", "agent=%s", o.Agent)
	add(o.Conversation != "", "conversation=%s", o.Conversation)
	add(o.Call != Call{}, "%s", describeCall(o.Call))
	add(o.Result.Recorded, "-> %s", o.Result.Text)
	add(o.Model != "", "model=%s", o.Model)
	add(o.Finish != FinishUnknown, "finish=%s", finishes[o.Finish])
	add(o.Usage.UsedTokens(), "tokens=%d/%d/%d/%d", o.Usage.Input, o.Usage.Output, o.Usage.CacheRead, o.Usage.CacheWrite)
	add(o.Usage.HasCost, "cost=%g", o.Usage.Cost)
	for _, call := range o.Requests {
		add(true, "asks %s", describeCall(call))
	}
	for _, a := range o.Answers {
		add(true, "answers %s#%s", a.Tool, a.ID)
		add(a.Outcome != vocab.OutcomeNone, "%s", describeOutcome(a.Outcome, a.Cause))
		add(a.Result.Recorded, "-> %s", a.Result.Text)
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func describeOutcome(outcome vocab.Outcome, cause vocab.Cause) string {
	return strings.TrimSuffix(outcome.String()+":"+cause.String(), ":")
}

func describeCall(call Call) string {
	name := strings.TrimSuffix(call.Tool+"#"+call.ID, "#")
	switch arguments := call.Arguments; {
	case !arguments.Recorded:
		return name + "(?)"
	case arguments.Cut:
		return name + "(cut)"
	case arguments.Bare:
		return name + "(bare " + arguments.Text + ")"
	default:
		return name + "(" + arguments.Text + ")"
	}
}
