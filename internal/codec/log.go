package codec

import (
	"slices"
	"time"
	"unsafe"

	"github.com/runfailure/runfailure/internal/record"
	"github.com/runfailure/runfailure/internal/vocab"
)

// Log is the set of a trace's records. The zero value is empty.
type Log struct {
	data  []byte
	texts textTable
	seen  hashSet
}

// Room for one record, and for a few once a second one shows that more will come.
const (
	firstBytes  = 256
	secondBytes = 1024
)

// Has reports whether the record is a resend of one in the log.
func (l *Log) Has(r *record.Record) bool { return l.seen.has(r.Fingerprint()) }

// Add appends a record that the log does not have.
func (l *Log) Add(r *record.Record) {
	switch l.Len() {
	case 0:
		l.data = make([]byte, 0, firstBytes)
	case 1:
		l.data = slices.Grow(l.data, max(0, secondBytes-len(l.data)))
	}
	l.seen.add(r.Fingerprint())
	c := Coder{out: l.data, texts: l.texts}
	arrived := r.Arrived / time.Millisecond
	Number(&c, &arrived)
	c.Record(r)
	l.data, l.texts = c.out, c.texts
}

// Rest frees what only speeds up further records, for a log that is unlikely to get any.
func (l *Log) Rest() { l.texts = nil }

// Len is the number of records.
func (l *Log) Len() int { return l.seen.count }

// Size is the heap that the log holds, in bytes.
func (l *Log) Size() int { return cap(l.data) + 12*cap(l.texts) + 8*cap(l.seen.slots) }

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
		r := &records[len(records)-1]
		Number(c, &r.Arrived)
		r.Arrived *= time.Millisecond
		c.Record(r)
	}
	return records
}
