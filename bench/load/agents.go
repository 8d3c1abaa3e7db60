package load

import (
	"fmt"
	"math/rand/v2"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	errorRate     = 0.05
	argumentBytes = 256
	resultBytes   = 768
)

var tools = []string{"search", "read_file", "write_file", "run_tests", "http_get", "sql_query", "send_email", "calculator"}

// Agents is made-up runs in the GenAI conventions: a number of calls, model and
// tool in turn, and then the agent's span. One span in twenty is an error.
func Agents(seed uint64, shape Shape, calls int) *Load {
	rng := newRand(seed)
	return &Load{Shape: shape, Runs: shape.Traces, rng: rng, source: agents{rng: rng, prose: newProse(rng), calls: calls}}
}

type agents struct {
	rng   *rand.Rand
	prose prose
	calls int
}

func (a agents) size(int) int { return a.calls + 1 }

func (a agents) write(batch Batch, t *trace) {
	span := t.appendFlat(batch, "loadgen-agent")
	attrs := span.Attributes()
	attrs.PutStr("gen_ai.conversation.id", fmt.Sprintf("conv-%08d", t.index))
	switch {
	case t.sent == t.size:
		span.SetName("invoke_agent support")
		attrs.PutStr("gen_ai.operation.name", "invoke_agent")
		attrs.PutStr("gen_ai.agent.name", "support")
	case t.sent%2 == 1:
		span.SetName("chat model-a")
		span.SetKind(ptrace.SpanKindClient)
		attrs.PutStr("gen_ai.operation.name", "chat")
		attrs.PutStr("gen_ai.provider.name", "example")
		attrs.PutStr("gen_ai.request.model", "model-a")
		attrs.PutInt("gen_ai.usage.input_tokens", int64(500*t.sent+a.rng.IntN(500)))
		attrs.PutInt("gen_ai.usage.output_tokens", int64(20+a.rng.IntN(400)))
		attrs.PutEmptySlice("gen_ai.response.finish_reasons").AppendEmpty().SetStr("tool_calls")
	default:
		tool := tools[a.rng.IntN(len(tools))]
		span.SetName("execute_tool " + tool)
		attrs.PutStr("gen_ai.operation.name", "execute_tool")
		attrs.PutStr("gen_ai.tool.name", tool)
		attrs.PutStr("gen_ai.tool.call.id", fmt.Sprintf("call_%012d", Number(span.SpanID())))
		attrs.PutStr("gen_ai.tool.call.arguments", a.prose.object(argumentBytes))
		attrs.PutStr("gen_ai.tool.call.result", a.prose.object(resultBytes))
	}
	if a.rng.Float64() < errorRate {
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage("upstream timed out")
		attrs.PutStr("error.type", "timeout")
	}
}
