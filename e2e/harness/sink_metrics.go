package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

// Series is a metric's name and the attributes of a data point, such as
// "runfailure.runs{reason=clean,silent=false,verdict=clean}".
type Series struct{ Name, Labels string }

func (s Series) String() string { return s.Name + "{" + s.Labels + "}" }

// Totals holds the value of each sum and the count of each histogram.
type Totals map[Series]int64

// Sum adds up the series of a metric that have all the labels, each given as "key=value".
func (totals Totals) Sum(name string, labels ...string) int64 {
	var sum int64
	for series, value := range totals {
		has := strings.Split(series.Labels, ",")
		if series.Name == name && !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(has, label) }) {
			sum += value
		}
	}
	return sum
}

// Net takes each ".retracted" series off its twin, and drops the series that come to 0.
func (totals Totals) Net() Totals {
	net := Totals{}
	for series, value := range totals {
		if name, retracted := strings.CutSuffix(series.Name, ".retracted"); retracted {
			series.Name, value = name, -value
		}
		net[series] += value
	}
	maps.DeleteFunc(net, func(_ Series, value int64) bool { return value == 0 })
	return net
}

// Metrics returns the requests with metrics so far. Do not change them.
func (s *Sink) Metrics() []pmetric.Metrics {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.metrics)
}

// Totals adds up the metrics so far over all resources and restarts, in either temporality.
func (s *Sink) Totals() Totals {
	streams := streams{}
	for _, batch := range s.Metrics() {
		for _, resource := range batch.ResourceMetrics().All() {
			for _, scope := range resource.ScopeMetrics().All() {
				for _, metric := range scope.Metrics().All() {
					streams.read(labelText(resource.Resource().Attributes()), metric)
				}
			}
		}
	}
	totals := Totals{}
	for stream, value := range streams {
		totals[stream.series] += value
	}
	return totals
}

type stream struct {
	series   Series
	resource string
	start    pcommon.Timestamp
}

type streams map[stream]int64

func (s streams) read(resource string, metric pmetric.Metric) {
	add := func(temporality pmetric.AggregationTemporality, attrs pcommon.Map, start pcommon.Timestamp, value int64) {
		key := stream{Series{metric.Name(), labelText(attrs)}, resource, start}
		if temporality == pmetric.AggregationTemporalityDelta {
			s[key] += value
		} else {
			s[key] = max(s[key], value)
		}
	}
	switch metric.Type() {
	case pmetric.MetricTypeSum:
		for _, point := range metric.Sum().DataPoints().All() {
			value := point.IntValue() + int64(point.DoubleValue()) // one of the two is 0
			add(metric.Sum().AggregationTemporality(), point.Attributes(), point.StartTimestamp(), value)
		}
	case pmetric.MetricTypeHistogram:
		for _, point := range metric.Histogram().DataPoints().All() {
			add(metric.Histogram().AggregationTemporality(), point.Attributes(), point.StartTimestamp(), int64(point.Count()))
		}
	default:
	}
}

func labelText(attrs pcommon.Map) string {
	labels := make([]string, 0, attrs.Len())
	for key, value := range attrs.All() {
		labels = append(labels, fmt.Sprintf("%s=%s", key, value.AsString()))
	}
	slices.Sort(labels)
	return strings.Join(labels, ",")
}
