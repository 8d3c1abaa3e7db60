package tracefile

import (
	"fmt"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// maxWrappers bounds the lists and objects around a span, of which a tree of runs has two a level.
const maxWrappers = 1000

// held is an object that can be told only once it has been read. Its lists of
// requests or of self-contained spans are not kept: they are decoded as they come.
type held struct {
	line    int
	members members
	bytes   int
	// trace is the member of that name, which in Langfuse's download describes the observations.
	trace                     *held
	jaegerSpans, observations []item
}

// item is an element of a list, with the line that it starts on.
type item struct {
	line int
	gjson.Result
}

// document reads a request, an exported span or trace, or a list or wrapper of them.
func (j *jsonDecoder) document(depth int) error {
	object, err := j.hold(depth)
	if err != nil || object == nil {
		return err
	}
	j.release(object)
	return j.refusal
}

// hold returns nil for a value that is no object.
func (j *jsonDecoder) hold(depth int) (*held, error) {
	b, err := j.peek()
	switch {
	case err != nil:
		return nil, err
	case depth > maxWrappers:
		return nil, j.fail(fmt.Errorf("nested more than %d deep", maxWrappers))
	case b == '[':
		return nil, j.array(func() error { return j.document(depth + 1) })
	case j.hasPrefix([]byte(`"{`)):
		return j.holdQuoted()
	case b != '{':
		return nil, j.skip()
	}
	object, empty := &held{line: j.line, members: members{}}, true
	err = j.object(func(key string) error {
		empty = false
		return j.member(object, key, depth)
	})
	// An empty request is written as {}.
	j.known = j.known || err == nil && empty && depth == 0
	return object, err
}

// holdQuoted reads an object that was saved as a string, as in a list of the Python SDK's span.to_json().
func (j *jsonDecoder) holdQuoted() (*held, error) {
	line := j.line
	raw, err := j.value(nil)
	return &held{line: line, members: gjson.Parse(gjson.ParseBytes(raw).Str).Map(), bytes: len(raw)}, err
}

func (j *jsonDecoder) member(object *held, key string, depth int) (err error) {
	switch key {
	case "resourceSpans", "resource_spans", "batches":
		return j.request(&spanBatch{traces: ptrace.NewTraces()})
	case "resourceLogs", "resource_logs":
		return j.request(&logBatch{logs: plog.NewLogs()})
	case "resourceMetrics", "resource_metrics", "resourceProfiles":
		// The file exporter can write all signals to one file.
		j.known, j.sawMetrics = true, true
		return j.skip()
	case "result", "data", "traces", "runs", "child_runs":
		return j.document(depth + 1)
	case "trace":
		object.trace, err = j.hold(depth + 1)
		return err
	case "observations":
		return j.items(func(observation item) {
			if len(object.observations) > 0 || isLangfuse(observation.Map()) {
				j.known, j.sawTraces = true, true
				object.observations = append(object.observations, observation)
			}
		})
	case "spans":
		return j.items(func(span item) {
			if len(object.jaegerSpans) > 0 || span.Get("spanID").Exists() && span.Get("operationName").Exists() {
				j.known, j.sawTraces = true, true
				object.jaegerSpans = append(object.jaegerSpans, span)
			} else {
				j.release(&held{line: span.line, members: span.Map(), bytes: len(span.Raw)})
			}
		})
	default:
		return j.keep(object, key)
	}
}

// items passes on the elements of a list, and skips any other value.
func (j *jsonDecoder) items(use func(item)) error {
	if b, err := j.peek(); err != nil || b != '[' {
		return j.skip()
	}
	return j.array(func() error {
		if _, err := j.peek(); err != nil {
			return err
		}
		line := j.line
		raw, err := j.value(nil)
		if err != nil {
			return err
		}
		use(item{line, gjson.ParseBytes(raw)})
		return j.refusal
	})
}

// keep stops at the limit but reads on, since a file of another kind may be of any size.
func (j *jsonDecoder) keep(object *held, key string) error {
	raw := j.scratch[:0]
	object.bytes += len(key)
	err := j.walk(func(piece []byte) error {
		if object.bytes += len(piece); object.bytes <= maxItemBytes {
			raw = append(raw, piece...)
		}
		return nil
	})
	if j.scratch = raw; object.bytes <= maxItemBytes {
		object.members[key] = gjson.ParseBytes(raw)
	}
	return err
}

// release decodes a held object, or notes what else it is.
func (j *jsonDecoder) release(object *held) {
	switch {
	case len(object.observations) > 0 && object.trace != nil:
		j.langfuseTrace(object.trace.members, object.observations)
	case len(object.observations) > 0:
		j.langfuseTrace(object.members, object.observations)
	case len(object.jaegerSpans) > 0:
		j.emitJaeger(object.jaegerSpans, object.members["processes"])
	case object.trace != nil:
		j.release(object.trace)
	default:
		j.export(object)
	}
}
