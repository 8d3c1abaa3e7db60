package tracefile

import (
	"fmt"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	// batchBytes of JSON make a batch, so that a huge request is not in memory whole.
	batchBytes = 1 << 20
	// maxHeldBytes of spans wait for a resource or scope, which may follow them or be absent.
	maxHeldBytes = 32 << 20
)

// request is a request in the making. Only its last resource and scope can grow.
type request struct {
	traces   ptrace.Traces
	resource ptrace.ResourceSpans
	scope    ptrace.ScopeSpans
	bytes    int

	resourceState, scopeState headerState
}

// headerState says whether spans have the resource, or scope, that they need.
type headerState uint8

const (
	headerAwaited headerState = iota
	headerRead
	headerGivenUp // spans have left without it
)

// request reads the list of resources in an OTLP request or Tempo export.
func (j *jsonDecoder) request() error {
	j.inRequest = true
	defer func() { j.inRequest = false }()
	r := request{traces: ptrace.NewTraces()}
	if err := j.array(func() error { return j.resourceSpans(&r) }); err != nil {
		return err
	}
	j.emit(r.traces)
	return j.refusal
}

func (j *jsonDecoder) resourceSpans(r *request) error {
	if r.bytes >= batchBytes {
		j.emit(r.traces)
		*r = request{traces: ptrace.NewTraces()}
	}
	r.resource, r.resourceState = r.traces.ResourceSpans().AppendEmpty(), headerAwaited
	return j.object(func(key string) error {
		switch key {
		case "resource":
			return j.header(r, &r.resourceState, resourceEnvelope, func(read ptrace.ResourceSpans) {
				read.Resource().MoveTo(r.resource.Resource())
			})
		case "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans":
			return j.array(func() error { return j.scopeSpans(r) })
		case "schemaUrl", "schema_url":
			return j.text(r.resource.SetSchemaUrl)
		default:
			return j.skip()
		}
	})
}

func (j *jsonDecoder) scopeSpans(r *request) error {
	r.scope, r.scopeState = r.resource.ScopeSpans().AppendEmpty(), headerAwaited
	return j.object(func(key string) error {
		switch key {
		case "scope", "instrumentationLibrary", "instrumentation_library":
			return j.header(r, &r.scopeState, scopeEnvelope, func(read ptrace.ResourceSpans) {
				read.ScopeSpans().At(0).Scope().MoveTo(r.scope.Scope())
			})
		case "spans":
			return j.array(func() error { return j.span(r) })
		case "schemaUrl", "schema_url":
			return j.text(r.scope.SetSchemaUrl)
		default:
			return j.skip()
		}
	})
}

func (j *jsonDecoder) text(set func(string)) error {
	raw, err := j.value(nil)
	set(gjson.ParseBytes(raw).Str)
	return err
}

func (j *jsonDecoder) header(r *request, state *headerState, in envelope, use func(ptrace.ResourceSpans)) error {
	if *state == headerGivenUp {
		j.note(j.fail(fmt.Errorf("the %s comes after more than %d MiB of its spans, which were read without it", in.name, maxHeldBytes>>20)))
	}
	*state = headerRead
	return j.part(r, in, use)
}

func (j *jsonDecoder) span(r *request) error {
	if r.full() {
		j.emit(r.takeBatch())
	}
	if j.refusal != nil {
		return j.refusal
	}
	return j.part(r, spanEnvelope, func(read ptrace.ResourceSpans) {
		read.ScopeSpans().At(0).Spans().MoveAndAppendTo(r.scope.Spans())
	})
}

// part decodes the next value. One that pdata rejects is noted and left out.
func (j *jsonDecoder) part(r *request, in envelope, use func(ptrace.ResourceSpans)) error {
	if _, err := j.peek(); err != nil {
		return err
	}
	line := j.line
	text, err := j.value(append(j.scratch[:0], in.before...))
	if err != nil {
		return err
	}
	text = append(text, in.after...)
	j.scratch = text
	r.bytes += len(text)
	if read, err := in.open(text); err != nil {
		j.note(&lineError{line, err})
	} else {
		use(read)
	}
	return nil
}

func (r *request) full() bool {
	if r.resourceState == headerAwaited || r.scopeState == headerAwaited {
		return r.bytes >= maxHeldBytes
	}
	return r.bytes >= batchBytes
}

// takeBatch returns the spans so far, and goes on under the same resource and scope.
func (r *request) takeBatch() ptrace.Traces {
	next := request{traces: ptrace.NewTraces(), resourceState: r.resourceState.afterBatch(), scopeState: r.scopeState.afterBatch()}
	next.resource = next.traces.ResourceSpans().AppendEmpty()
	r.resource.Resource().CopyTo(next.resource.Resource())
	next.scope = next.resource.ScopeSpans().AppendEmpty()
	r.scope.Scope().CopyTo(next.scope.Scope())
	batch := r.traces
	*r = next
	return batch
}

func (h headerState) afterBatch() headerState {
	if h == headerAwaited {
		return headerGivenUp
	}
	return h
}
