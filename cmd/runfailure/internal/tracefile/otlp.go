package tracefile

import (
	"fmt"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	// batchBytes of JSON make a batch, so that a huge request is not in memory whole.
	batchBytes = 1 << 20
	// maxHeldBytes of spans wait for a resource or scope, which may follow them or be absent.
	maxHeldBytes = 32 << 20
)

// request is the state of reading one OTLP request.
type request struct {
	batch    batch
	resource resourceEntry
	scope    scopeEntry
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
func (j *jsonDecoder) request(into batch) error {
	j.known, j.sawTraces, j.inRequest = true, true, true
	defer func() { j.inRequest = false }()
	r := request{batch: into}
	if err := j.array(func() error { return j.resourceEntry(&r) }); err != nil {
		return err
	}
	r.batch.flush(j.decoder)
	return j.refusal
}

func (j *jsonDecoder) resourceEntry(r *request) error {
	if r.bytes >= batchBytes {
		r.batch.flush(j.decoder)
		r.bytes = 0
	}
	r.resource, r.resourceState = r.batch.nextResource(), headerAwaited
	return j.object(func(key string) error {
		switch key {
		case "resource":
			return j.header(r, &r.resourceState, resourceEnvelope, func(read ptrace.ResourceSpans) {
				read.Resource().MoveTo(r.resource.Resource())
			})
		case "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans", "scopeLogs", "scope_logs":
			return j.array(func() error { return j.scopeEntry(r) })
		case "schemaUrl", "schema_url":
			return j.text(r.resource.SetSchemaUrl)
		default:
			return j.skip()
		}
	})
}

func (j *jsonDecoder) scopeEntry(r *request) error {
	r.scope, r.scopeState = r.batch.nextScope(), headerAwaited
	return j.object(func(key string) error {
		switch key {
		case "scope", "instrumentationLibrary", "instrumentation_library":
			return j.header(r, &r.scopeState, scopeEnvelope, func(read ptrace.ResourceSpans) {
				read.ScopeSpans().At(0).Scope().MoveTo(r.scope.Scope())
			})
		case "spans", "logRecords", "log_records":
			return j.array(func() error { return j.item(r) })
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

func (j *jsonDecoder) header(r *request, state *headerState, in envelope[ptrace.ResourceSpans], use func(ptrace.ResourceSpans)) error {
	if *state == headerGivenUp {
		j.note(j.fail(fmt.Errorf("the %s comes after more than %d MiB of its spans, which were read without it", in.name, maxHeldBytes>>20)))
	}
	*state = headerRead
	bytes, err := in.read(j, use)
	r.bytes += bytes
	return err
}

func (j *jsonDecoder) item(r *request) error {
	if r.full() {
		r.split(j.decoder)
	}
	if j.refusal != nil {
		return j.refusal
	}
	bytes, err := r.batch.readItem(j, r.resourceState != headerRead && r.scopeState != headerRead)
	r.bytes += bytes
	return err
}

func (r *request) full() bool {
	if r.resourceState == headerAwaited || r.scopeState == headerAwaited {
		return r.bytes >= maxHeldBytes
	}
	return r.bytes >= batchBytes
}

// split hands over the batch so far, and goes on under the same resource and scope.
func (r *request) split(d *decoder) {
	resource, scope := pcommon.NewResource(), pcommon.NewInstrumentationScope()
	r.resource.Resource().CopyTo(resource)
	r.scope.Scope().CopyTo(scope)
	r.batch.flush(d)
	*r = request{
		batch: r.batch, resource: r.batch.nextResource(), scope: r.batch.nextScope(),
		resourceState: r.resourceState.afterBatch(), scopeState: r.scopeState.afterBatch(),
	}
	resource.MoveTo(r.resource.Resource())
	scope.MoveTo(r.scope.Scope())
}

func (h headerState) afterBatch() headerState {
	if h == headerAwaited {
		return headerGivenUp
	}
	return h
}
