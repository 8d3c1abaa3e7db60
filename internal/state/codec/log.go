package codec

import (
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Log is the set of a trace's records. The zero value is empty. It must not be copied.
//
// Among many open traces each is cold in the CPU's cache when its next span
// comes, so a log is laid out for Add to touch little memory.
type Log struct {
	data  []byte
	count int
	// lastEnd is the latest end of any record. Spans mostly come in order of their
	// ends, and one that ends later than all before it is no resend.
	lastEnd record.Time
	// seen is nil until a span comes that may be one.
	seen *hashSet

	texts      textTable
	firstTexts [firstTexts]textEntry
}

// Room for one record, and for a short run once a second shows that more will come.
const (
	firstBytes = 256
	shortBytes = 1280
)

// Has reports whether the record is a resend of one in the log.
func (l *Log) Has(r *record.Record) bool {
	if l.count == 0 || r.End > l.lastEnd {
		return false
	}
	if l.seen == nil {
		l.seen = &hashSet{}
		for c := NewReader(l.Snapshot().data); c.More(); {
			kept := record.Record{Trace: r.Trace}
			c.logged(&kept)
			l.seen.add(kept.Fingerprint())
		}
	}
	return l.seen.has(r.Fingerprint())
}

// Add appends a record that the log does not have.
func (l *Log) Add(r *record.Record) {
	switch l.count {
	case 0:
		l.data, l.texts = make([]byte, 0, firstBytes), l.firstTexts[:0]
	case 1:
		l.data = slices.Grow(l.data, max(0, shortBytes-len(l.data)))
	}
	if l.seen != nil {
		l.seen.add(r.Fingerprint())
	}
	c := Coder{out: l.data, texts: l.texts}
	c.logged(r)
	l.data, l.texts, l.count, l.lastEnd = c.out, c.texts, l.count+1, max(l.lastEnd, r.End)
}

func (c *Coder) logged(r *record.Record) {
	arrived := r.Arrived / time.Millisecond
	if Number(c, &arrived); c.reading {
		r.Arrived = arrived * time.Millisecond
	}
	c.Record(r)
}

// Rest frees what only serves further records, for a log that is unlikely to get any.
func (l *Log) Rest() {
	l.seen, l.texts = nil, l.firstTexts[:0]
	if 3*len(l.data) < 2*cap(l.data) {
		l.data = slices.Clone(l.data)
	}
}

// Len is the number of records.
func (l *Log) Len() int { return l.count }

// Size is the heap that the log holds beyond its own struct, in bytes.
func (l *Log) Size() int {
	size := cap(l.data)
	if cap(l.texts) > firstTexts {
		size += cap(l.texts) * int(unsafe.Sizeof(textEntry{}))
	}
	if l.seen != nil {
		size += 8 * cap(l.seen.slots)
	}
	return size
}

// Snapshot is a log's records at one moment. It needs no lock, as a log only appends.
type Snapshot struct {
	data  string
	count int
}

// Snapshot returns the records so far, without copying them.
func (l *Log) Snapshot() Snapshot {
	return Snapshot{unsafe.String(unsafe.SliceData(l.data), len(l.data)), l.Len()}
}

// Len is the number of records.
func (s Snapshot) Len() int { return s.count }

// AppendTo decodes the records, in order of arrival.
func (s Snapshot) AppendTo(records []record.Record, trace vocab.TraceID) []record.Record {
	records = slices.Grow(records, s.count)
	for c := NewReader(s.data); c.More(); {
		records = append(records, record.Record{Trace: trace})
		c.logged(&records[len(records)-1])
	}
	return records
}

// LastEnd is the latest end of any record.
func (l *Log) LastEnd() record.Time { return l.lastEnd }

// Size is the length of the encoded records.
func (s Snapshot) Size() int { return len(s.data) }

// Clone returns a copy that keeps no other memory alive.
func (s Snapshot) Clone() Snapshot { return Snapshot{strings.Clone(s.data), s.count} }

// Code writes or reads the records as they are encoded. What it reads shares the reader's memory.
func (s *Snapshot) Code(c *Coder) {
	size := uint64(len(s.data))
	Number(c, &size)
	Number(c, &s.count)
	if !c.reading {
		c.out = append(c.out, s.data...)
	} else if s.data = c.take(size); s.count < 0 || s.count > len(s.data) {
		c.Fail()
	}
}
