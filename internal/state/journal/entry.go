package journal

import (
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/gaps"
	"github.com/runfailure/runfailure/internal/state/outbox"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

// operation is stored by its number.
type operation uint8

const (
	opRecord operation = iota + 1
	opState
	opForgotten
	opParcel
	opDelivered
	opPosition
	opTurnedAway
	opLateAdmission
	opMark
	opForgottenSet
	opTime
)

// Entry is operations that are stored together or not at all. The zero value is empty.
type Entry struct{ coder codec.Coder }

// Reset empties the entry and keeps its memory.
func (e *Entry) Reset() { e.coder.Reset() }

// Size is the entry's length in bytes.
func (e *Entry) Size() int { return len(e.coder.Bytes()) }

func (e *Entry) begin(op operation) *codec.Coder {
	codec.Number(&e.coder, &op)
	return &e.coder
}

// Record adds a record that the tracker has kept.
func (e *Entry) Record(ref tracker.Ref, r *record.Record) {
	ref.Code(e.begin(opRecord))
	e.coder.Record(r)
}

// Position adds how far a partition has been read.
func (e *Entry) Position(position gaps.Position) { position.Code(e.begin(opPosition)) }

// TurnedAway adds when a tenant was last refused a place.
func (e *Entry) TurnedAway(at record.Time) { codec.Number(e.begin(opTurnedAway), &at) }

// Time adds a reading of the tracker's clock. It must come before what is dated by it.
func (e *Entry) Time(reading time.Duration) { codec.Number(e.begin(opTime), &reading) }

// Changes adds a piece of upkeep, with the parcels that hold its verdicts.
func (e *Entry) Changes(changes *tracker.Changes, parcels []*outbox.Parcel) {
	for i := range changes.States {
		changes.States[i].Code(e.begin(opState))
	}
	for i := range changes.Forgotten {
		changes.Forgotten[i].Code(e.begin(opForgotten))
	}
	for i := range changes.Kept {
		e.Record(changes.Kept[i].Ref, &changes.Kept[i].Record)
	}
	for i := range changes.Marks {
		changes.Marks[i].Code(e.begin(opMark))
	}
	for _, parcel := range parcels {
		parcel.Code(e.begin(opParcel))
	}
}

// Delivered adds that parcels have left the outbox.
func (e *Entry) Delivered(ids []outbox.ParcelID) {
	for i := range ids {
		codec.Number(e.begin(opDelivered), &ids[i])
	}
}
