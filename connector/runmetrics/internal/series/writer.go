package series

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// name is the metric name and the labels of a stream.
type name struct {
	key       *key
	direction direction
}

// writer lays data points out as OTLP. Each service has its own resource, so a
// backend that copies resource attributes onto points leaves service.name as it is.
type writer struct {
	table    *Table
	metrics  pmetric.Metrics
	services map[string]pmetric.MetricSlice
	slots    map[slot]pmetric.Metric
}

type slot struct {
	service   string
	metric    vocab.Metric
	direction direction
}

func newWriter(table *Table) *writer {
	return &writer{
		table:    table,
		metrics:  pmetric.NewMetrics(),
		services: map[string]pmetric.MetricSlice{},
		slots:    map[slot]pmetric.Metric{},
	}
}

func (w *writer) write(n name, start, end pcommon.Timestamp, value amount, latest exemplar) {
	metric := w.metric(slot{n.key.service, n.key.own.Metric, n.direction})
	start = min(start, end)
	if metric.Type() == pmetric.MetricTypeSum {
		point := metric.Sum().DataPoints().AppendEmpty()
		w.table.putLabels(point.Attributes(), n.key)
		point.SetStartTimestamp(start)
		point.SetTimestamp(end)
		point.SetIntValue(value.count)
		latest.appendTo(point.Exemplars())
		return
	}
	point := metric.Histogram().DataPoints().AppendEmpty()
	w.table.putLabels(point.Attributes(), n.key)
	point.SetStartTimestamp(start)
	point.SetTimestamp(end)
	point.SetCount(uint64(value.count))
	point.SetSum(value.sum)
	point.ExplicitBounds().FromRaw(durationBounds)
	if value.buckets == nil {
		value.buckets = make([]uint64, len(durationBounds)+1)
	}
	point.BucketCounts().FromRaw(value.buckets)
	latest.appendTo(point.Exemplars())
}

func (w *writer) metric(s slot) pmetric.Metric {
	if metric, ok := w.slots[s]; ok {
		return metric
	}
	metric := w.service(s.service).AppendEmpty()
	metric.SetName(metricName(s.metric, s.direction))
	metric.SetDescription(metricDescription(s.metric, s.direction))
	metric.SetUnit(catalog[s.metric].unit)
	temporality := pmetric.AggregationTemporalityCumulative
	if w.table.settings.Delta {
		temporality = pmetric.AggregationTemporalityDelta
	}
	if s.metric == vocab.MetricRunDuration {
		metric.SetEmptyHistogram().SetAggregationTemporality(temporality)
	} else {
		metric.SetEmptySum().SetAggregationTemporality(temporality)
		metric.Sum().SetIsMonotonic(true)
	}
	w.slots[s] = metric
	return metric
}

func (w *writer) service(service string) pmetric.MetricSlice {
	if metrics, ok := w.services[service]; ok {
		return metrics
	}
	resource := w.metrics.ResourceMetrics().AppendEmpty()
	resource.Resource().Attributes().PutStr(labelService, service)
	resource.Resource().Attributes().PutStr(AttrInstance, w.table.settings.Instance)
	scope := resource.ScopeMetrics().AppendEmpty()
	scope.Scope().SetName(w.table.settings.ScopeName)
	scope.Scope().SetVersion(w.table.settings.ScopeVersion)
	w.services[service] = scope.Metrics()
	return scope.Metrics()
}

func (e exemplar) appendTo(exemplars pmetric.ExemplarSlice) {
	if e.trace.IsEmpty() {
		return
	}
	exemplar := exemplars.AppendEmpty()
	exemplar.SetTraceID(e.trace)
	exemplar.SetSpanID(e.span)
	exemplar.SetTimestamp(e.at)
	exemplar.SetDoubleValue(e.value)
}
