package journal

import (
	"strings"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/forgotten"
	"github.com/runfailure/runfailure/internal/state/gaps"
	"github.com/runfailure/runfailure/internal/state/outbox"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

// replayer applies entries to an empty State.
type replayer struct {
	State
	runs *tracker.Restorer
}

func newReplayer(state State) replayer { return replayer{state, state.Runs.Restore()} }

// replay applies an entry's operations, up to the first that cannot be read.
func (r replayer) replay(c *codec.Coder, version byte) error {
	for c.More() {
		var op operation
		switch codec.Number(c, &op); op {
		case opRecord, opState, opForgotten:
			r.replayPart(c, op, version)
		case opMark:
			apply(c, (*forgotten.Mark).Code, r.Runs.Forgotten().Add)
		case opForgottenSet:
			r.Runs.Forgotten().Read(c)
		case opTime:
			apply(c, number[time.Duration], r.runs.Time)
		case opParcel:
			apply(c, (*outbox.Parcel).Code, func(parcel outbox.Parcel) { r.Pending.Restore(&parcel) })
		case opDelivered:
			apply(c, number[outbox.ParcelID], func(id outbox.ParcelID) { r.Pending.Remove(id) })
		case opPosition:
			apply(c, (*gaps.Position).Code, r.Gaps.Partitions.Restore)
		case opTurnedAway:
			apply(c, number[record.Time], r.Gaps.Tenants.TurnedAway)
		case opLateAdmission:
			apply(c, (*gaps.LateAdmission).Code, r.Gaps.Tenants.RestoreLateAdmission)
		default:
			c.Fail()
		}
	}
	return c.Err()
}

func number[T ~uint64 | ~int64](value *T, c *codec.Coder) { codec.Number(c, value) }

// apply reads a value, and uses it if it is whole.
func apply[T any](c *codec.Coder, read func(*T, *codec.Coder), use func(T)) {
	var value T
	if read(&value, c); c.Err() == nil {
		use(value)
	}
}

func (r replayer) replayPart(c *codec.Coder, op operation, version byte) {
	var (
		state tracker.State
		rec   record.Record
	)
	switch {
	case op == opState && version == 1:
		state.Ref = r.runs.StateV1(c)
	case op == opState:
		state.Code(c)
	default:
		if state.Ref.Code(c); op == opRecord {
			c.Record(&rec)
		}
	}
	if c.Err() != nil {
		return
	}
	r.Gaps.Tenants.Admit(tenant.ID(strings.Clone(string(state.Tenant))))
	if version == 1 {
		r.runs.BeginV1(state.Ref)
	}
	switch {
	case op == opRecord:
		r.runs.Record(state.Ref, &rec)
	case op == opForgotten:
		r.runs.Forgotten(state.Ref)
	case version > 1:
		r.runs.State(&state)
	}
}
