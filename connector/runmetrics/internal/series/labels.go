package series

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/report"
)

const (
	maxLabelBytes = 256
	// unknownService is what OpenTelemetry SDKs call a service that has no name.
	unknownService = "unknown_service"
	// otherName replaces the names in an overflow series.
	otherName = "_OTHER"
	// otherValue replaces a value that is not in a dimension's list.
	otherValue = "other"
	// valueEnd closes each value in key.dimensions. It is not valid UTF-8, so no value has it.
	valueEnd = "\xff"
)

// Dimension is an attribute that becomes a label. Values, if any, is a closed list.
type Dimension struct {
	Name   string
	Values []string
}

// key is the label set of a series.
type key struct {
	own            report.Series
	service, agent string
	dimensions     string
	overflow       bool
}

// overflowed keeps the labels that have a closed set of values, so that alerts
// on verdicts and outcomes still see the count.
func (k key) overflowed(s *Settings) key {
	k.own.Name = otherName
	return key{own: s.ownLabels(k.own), service: otherName, agent: otherName, overflow: true}
}

// detached returns a key that does not share memory with a batch.
func (k key) detached() key {
	k.own.Name, k.service, k.agent = strings.Clone(k.own.Name), strings.Clone(k.service), strings.Clone(k.agent)
	return k
}

// labelValue bounds a value and repairs its encoding, which backends insist on.
func labelValue(value string) string {
	return strings.ToValidUTF8(value[:min(len(value), maxLabelBytes)], "\uFFFD")
}

func appendDimensions(buf []byte, dimensions []Dimension, copied, resource pcommon.Map) []byte {
	for _, dimension := range dimensions {
		value, ok := copied.Get(dimension.Name)
		if !ok {
			value, ok = resource.Get(dimension.Name)
		}
		if ok {
			text := value.AsString()
			if len(dimension.Values) > 0 && !slices.Contains(dimension.Values, text) {
				text = otherValue
			}
			buf = append(buf, labelValue(text)...)
		}
		buf = append(buf, valueEnd...)
	}
	return buf
}

// putLabels writes the labels of a series. Empty ones are left out.
func (t *Table) putLabels(attrs pcommon.Map, k *key) {
	own := catalog[k.own.Metric].labels
	attrs.EnsureCapacity(3 + len(own) + len(t.settings.Dimensions))
	put := func(name, value string) {
		if value != "" {
			attrs.PutStr(name, value)
		}
	}
	put(labelTenant, t.tenant)
	put(labelService, k.service)
	put(labelAgent, k.agent)
	for _, label := range own {
		switch name := string(label); label {
		case labelTool, labelModel, labelVersion:
			put(name, k.own.Name)
		case labelVerdict:
			put(name, k.own.Verdict.String())
		case labelReason:
			put(name, k.own.Reason.String())
		case labelSilent:
			attrs.PutBool(name, k.own.Silent)
		case labelCause:
			put(name, k.own.Cause.String())
		case labelCategory:
			put(name, k.own.Category.String())
		case labelReply:
			put(name, k.own.Reply.String())
		case labelResolution:
			put(name, k.own.Resolution.String())
		case labelOutcome:
			put(name, k.own.Outcome.String())
		case labelCertain:
			attrs.PutBool(name, k.own.Certain)
		case labelType:
			put(name, k.own.TokenType.String())
		case labelState:
			put(name, k.own.State.String())
		}
	}
	values := k.dimensions
	for _, dimension := range t.settings.Dimensions {
		var value string
		value, values, _ = strings.Cut(values, valueEnd)
		put(dimension.Name, value)
	}
	if k.overflow {
		attrs.PutBool(labelOverflow, true)
	}
}

// PrometheusLabel spells a name as Prometheus does, where a.b and a_b are one label.
func PrometheusLabel(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}
