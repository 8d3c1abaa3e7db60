// Package series adds tallies up into bounded sets of series and writes them as metrics.
package series

import (
	"cmp"
	"maps"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// Settings are shared by the tables of all tenants.
type Settings struct {
	Delta bool
	// MaxSeries caps each metric by itself, so that invented tool names cannot
	// crowd out verdicts. Zero means no cap.
	MaxSeries int
	// Expiry is how long an idle series is kept. Zero means forever.
	Expiry     time.Duration
	Dimensions []Dimension

	Instance                string
	ScopeName, ScopeVersion string
}

// Table holds the series of one tenant. It is not safe for concurrent use.
type Table struct {
	settings *Settings
	tenant   string
	rows     map[key]*row
	// named counts the rows of each metric that are not overflow rows.
	named map[vocab.Metric]int
	// collected is the time of the last batch.
	collected pcommon.Timestamp

	// The dimensions of the last tally, which the next one mostly shares.
	dimensions string
	scratch    []byte
}

// row is a series with its .retracted twin. They overflow and expire as one, so
// that a count is taken back where it was added.
type row struct {
	streams [2]*stream // by direction
	updated time.Time
}

// NewTable returns an empty table.
func NewTable(settings *Settings, tenant string) *Table {
	return &Table{named: map[vocab.Metric]int{}, settings: settings, tenant: tenant, rows: map[key]*row{}}
}

// Add counts the tallies of a verdict span.
func (t *Table) Add(tallies *wire.Tallies, resource pcommon.Resource, span ptrace.Span, now time.Time) {
	source := exemplar{trace: span.TraceID(), span: span.SpanID(), at: pcommon.NewTimestampFromTime(now)}
	for i := range tallies.Entries {
		entry := &tallies.Entries[i]
		isDuration := entry.Series.Metric == vocab.MetricRunDuration
		if entry.Count == 0 || isDuration && entry.Count < 0 {
			continue
		}
		dir, count := added, uint64(entry.Count)
		if entry.Count < 0 {
			dir, count = retracted, -count
		}
		row := t.row(t.keyOf(entry, resource), source.at)
		row.updated = now
		if row.streams[dir] == nil {
			row.streams[dir] = &stream{start: source.at}
		}
		stream := row.streams[dir]
		stream.unsent, stream.latest = true, source
		if isDuration {
			stream.latest.value = max(tallies.Duration, 0)
			stream.amount.observe(stream.latest.value)
		} else {
			stream.latest.value = float64(count)
			stream.amount.increase(count)
		}
	}
}

func (t *Table) keyOf(entry *wire.TallyEntry, resource pcommon.Resource) key {
	t.scratch = appendDimensions(t.scratch[:0], t.settings.Dimensions, entry.Copied, resource.Attributes())
	if string(t.scratch) != t.dimensions {
		t.dimensions = string(t.scratch)
	}
	return key{
		own:        t.settings.ownLabels(entry.Series),
		service:    cmp.Or(labelValue(entry.Service), unknownService),
		agent:      labelValue(entry.Agent),
		dimensions: t.dimensions,
	}
}

// row finds or makes the row of k, or its overflow row when the metric is full.
func (t *Table) row(k key, now pcommon.Timestamp) *row {
	if found, ok := t.rows[k]; ok {
		return found
	}
	metric := k.own.Metric
	if !k.overflow {
		if t.settings.MaxSeries > 0 && t.named[metric] >= t.settings.MaxSeries {
			return t.row(k.overflowed(t.settings), now)
		}
		t.named[metric]++
	}
	made := &row{}
	made.streams[added] = &stream{start: now}
	if catalog[metric].oftenRetracted {
		made.streams[retracted] = &stream{start: now}
	}
	t.rows[k.detached()] = made
	return made
}

// Expire forgets idle series, but none with counts that have not been sent.
// It must not be called between Collect and Settle.
func (t *Table) Expire(now time.Time) {
	if t.settings.Expiry == 0 {
		return
	}
	maps.DeleteFunc(t.rows, func(k key, row *row) bool {
		if now.Sub(row.updated) < t.settings.Expiry || row.unsent() {
			return false
		}
		if !k.overflow {
			t.named[k.own.Metric]--
		}
		return true
	})
}

// Empty reports whether the table has no series.
func (t *Table) Empty() bool { return len(t.rows) == 0 }

func (r *row) unsent() bool {
	for _, stream := range r.streams {
		if stream != nil && stream.unsent {
			return true
		}
	}
	return false
}
