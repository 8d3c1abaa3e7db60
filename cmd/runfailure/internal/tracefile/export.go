package tracefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// exportFormat is a program's own JSON for a span.
type exportFormat struct {
	matches func(members) bool
	convert func(members, exportedSpan) error
}

var exportFormats = []exportFormat{
	{isConsole, convertConsole},
	{isPhoenix, convertPhoenix},
	{isPhoenixOTLP, convertPhoenixOTLP},
	{isLangfuse, convertLangfuse},
	{isLangSmith, convertLangSmith},
}

// exportedSpan is a span with its own resource and scope.
type exportedSpan struct {
	ptrace.Span
	resource pcommon.Resource
	scope    pcommon.InstrumentationScope
}

// export decodes an object that is one span, or a data frame of them.
func (j *jsonDecoder) export(object *held) {
	if rows := phoenixRows(object.members); len(rows) > 0 && object.bytes <= maxItemBytes {
		for _, row := range rows {
			j.convert(object.line, row, convertPhoenix)
		}
		return
	}
	for _, format := range exportFormats {
		if !format.matches(object.members) {
			continue
		}
		if isConsole(object.members) {
			j.sawConsole = true
		}
		if object.bytes > maxItemBytes {
			j.known, j.sawTraces = true, true
			j.note(&lineError{object.line, errTooLarge})
		} else {
			j.convert(object.line, object.members, format.convert)
		}
		return
	}
	if kind := otherKindOf(object.members); kind != nil {
		j.kind = kind
	}
}

// convert adds a span to the batch. One that cannot be converted is noted and left out.
func (j *jsonDecoder) convert(line int, source members, convert func(members, exportedSpan) error) {
	j.known, j.sawTraces = true, true
	span := exportedSpan{ptrace.NewSpan(), pcommon.NewResource(), pcommon.NewInstrumentationScope()}
	bytes, err := source.validate()
	if err == nil {
		err = convert(source, span)
	}
	if err != nil {
		j.note(&lineError{line, err})
		return
	}
	if j.exported.add(span, bytes); j.exported.bytes >= batchBytes {
		j.exported.flush(j.decoder)
	}
}

// exportBatch gathers exported spans, under one resource and scope for as long as those repeat.
type exportBatch struct {
	// spans is nil while there are none.
	spans *spanBatch
	bytes int
}

func (b *exportBatch) add(span exportedSpan, bytes int) {
	first := b.spans == nil
	if first {
		b.spans = &spanBatch{traces: ptrace.NewTraces()}
	}
	if first || !b.spans.resource.Resource().Attributes().Equal(span.resource.Attributes()) ||
		b.spans.scope.Scope().Name() != span.scope.Name() || b.spans.scope.Scope().Version() != span.scope.Version() {
		span.resource.MoveTo(b.spans.nextResource().Resource())
		span.scope.MoveTo(b.spans.nextScope().Scope())
	}
	span.MoveTo(b.spans.scope.Spans().AppendEmpty())
	b.bytes += bytes
}

func (b *exportBatch) flush(d *decoder) {
	if b.spans != nil {
		b.spans.flush(d)
	}
	*b = exportBatch{}
}

var errNoID = errors.New("a span has a missing or malformed trace id or span id")

// notANumber respells what Python writes for floats that JSON lacks.
var notANumber = strings.NewReplacer("NaN", "0", "Infinity", "0")

func (m members) validate() (bytes int, err error) {
	for _, value := range m {
		bytes += len(value.Raw)
		if !gjson.Valid(value.Raw) && !gjson.Valid(notANumber.Replace(value.Raw)) {
			err = fmt.Errorf("a span is %w", errSyntax)
		}
	}
	return bytes, err
}
