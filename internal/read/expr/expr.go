// Package expr evaluates the user's OTTL on spans.
//
// An expression that cannot be evaluated on a span is false, or has no value.
// The error is dropped, since OTTL's messages can quote the span's content.
package expr

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottlspan"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/ottlfuncs"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"
)

type spanContext = *ottlspan.TransformContext

// Span is a span with the resource and scope that expressions may refer to. On
// the zero value, which is all that a log record has, no expression holds.
type Span struct {
	Resource ptrace.ResourceSpans
	Scope    ptrace.ScopeSpans
	Span     ptrace.Span
}

// Parser compiles expressions. It offers OTTL's converters, and no function that changes a span.
type Parser struct {
	ottl func() (ottl.Parser[spanContext], error)
}

// NewParser returns a Parser. OTTL is set up only if there is something to compile.
func NewParser(telemetry component.TelemetrySettings) *Parser {
	// Some converters log the values that they are given.
	telemetry.Logger = zap.NewNop()
	return &Parser{ottl: sync.OnceValues(func() (ottl.Parser[spanContext], error) {
		functions := ottlfuncs.StandardConverters[spanContext]()
		isRoot := ottlfuncs.NewIsRootSpanFactory()
		functions[isRoot.Name()] = isRoot
		return ottlspan.NewParser(functions, telemetry, ottlspan.EnablePathContextNames())
	})}
}

// Conditions is a list of OTTL conditions.
type Conditions []*ottl.Condition[spanContext]

// Conditions compiles the list under a config key, which its errors name.
func (p *Parser) Conditions(key string, sources []string) (Conditions, error) {
	return compile(p, key, sources, (*ottl.Parser[spanContext]).ParseCondition)
}

// Any reports whether one of the conditions holds.
func (c Conditions) Any(ctx context.Context, span Span) bool {
	for _, condition := range c {
		if evaluate(ctx, span, condition.Eval) {
			return true
		}
	}
	return false
}

// Values is a list of OTTL value expressions.
type Values []*ottl.ValueExpression[spanContext]

// Values compiles the list under a config key, which its errors name.
func (p *Parser) Values(key string, sources []string) (Values, error) {
	return compile(p, key, sources, (*ottl.Parser[spanContext]).ParseValueExpression)
}

// First returns the first value that is a number, an id or a non-empty string, as text.
func (v Values) First(ctx context.Context, span Span) string {
	for _, value := range v {
		if text := asText(evaluate(ctx, span, value.Eval)); text != "" {
			return text
		}
	}
	return ""
}

func compile[T any](p *Parser, key string, sources []string, parse func(*ottl.Parser[spanContext], string) (T, error)) ([]T, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	parser, err := p.ottl()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	var errs []error
	compiled := make([]T, len(sources))
	for i, source := range sources {
		if compiled[i], err = parse(&parser, source); err != nil {
			errs = append(errs, fmt.Errorf("%s[%d]: %w", key, i, err))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return compiled, nil
}

func evaluate[T any](ctx context.Context, span Span, eval func(context.Context, spanContext) (T, error)) (result T) {
	if span == (Span{}) {
		return result
	}
	transform := ottlspan.NewTransformContext(span.Resource, span.Scope, span.Span)
	defer transform.Close()
	// OTTL can panic on a value of a type that it did not expect, and a span must not take the collector down.
	defer func() { _ = recover() }()
	if value, err := eval(ctx, transform); err == nil {
		result = value
	}
	return result
}

func asText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []byte:
		return fmt.Sprintf("%x", v)
	case pcommon.TraceID:
		return v.String()
	case pcommon.SpanID:
		return v.String()
	case pcommon.Value:
		return asText(v.AsRaw())
	default:
		return ""
	}
}
