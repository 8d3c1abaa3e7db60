package wire

import (
	"errors"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// encodeTallies writes an event for each stretch of tallies with the same origin.
func encodeTallies(span ptrace.Span, tallies []report.Tally, own report.Origin) {
	for len(tallies) > 0 {
		origin, n := tallies[0].Origin, 1
		for n < len(tallies) && tallies[n].Origin == origin {
			n++
		}
		attrs := addEvent(span, eventTally, 1)
		putTallyLines(attrs.PutEmptySlice(attrTallyCounts), tallies[:n])
		if origin != own {
			attrs.PutStr(attrTallyService, origin.Service)
			attrs.PutStr(attrTallyAgent, origin.Agent)
			Unpack(origin.Copied).MoveTo(attrs.PutEmptyMap(attrTallyCopied))
		}
		tallies = tallies[n:]
	}
}

// Tallies is the part of a verdict span that metrics are made of.
type Tallies struct {
	Tenant string
	// Duration is that of the run, in seconds.
	Duration float64
	Entries  []TallyEntry
}

// TallyEntry is a report.Tally with its origin spelled out.
type TallyEntry struct {
	Series         report.Series
	Count          int64
	Service, Agent string
	// Copied is where to look up the attributes named by copy_attributes.
	Copied pcommon.Map
}

// Decode reads the tallies on a verdict span, reusing the memory of t.
func (t *Tallies) Decode(span ptrace.Span) error {
	*t = Tallies{Entries: t.Entries[:0]}
	own := TallyEntry{Copied: span.Attributes()}
	m := mapping{attrs: span.Attributes(), reading: true}
	m.str(attrTenant, &t.Tenant, ifSet)
	m.number(Prefix+"run.duration", &t.Duration)
	m.str(Prefix+"run.service", &own.Service, ifSet)
	m.str(Prefix+"run.agent", &own.Agent, ifSet)
	for _, event := range span.Events().All() {
		if event.Name() == eventTally {
			m.attrs = event.Attributes()
			t.decodeEvent(&m, own)
		}
	}
	return m.err
}

func (t *Tallies) decodeEvent(m *mapping, blank TallyEntry) {
	if copied, ok := m.get(attrTallyCopied, pcommon.ValueTypeMap); ok {
		blank.Copied = copied.Map()
		m.str(attrTallyService, &blank.Service, always)
		m.str(attrTallyAgent, &blank.Agent, always)
	}
	lines, ok := m.get(attrTallyCounts, pcommon.ValueTypeSlice)
	if !ok {
		m.fail(attrTallyCounts, errors.New("is missing"))
		return
	}
	for _, line := range lines.Slice().All() {
		entry := blank
		if err := entry.parse(line.Str()); err != nil {
			m.fail(attrTallyCounts, err)
		}
		// A metric of a newer release is left to that release's connector.
		if vocab.Number(entry.Series.Metric) > 0 {
			t.Entries = append(t.Entries, entry)
		}
	}
}
