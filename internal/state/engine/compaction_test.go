package engine_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// dyingDisk takes a number of writes. Those after it are of a process that is already dead.
type dyingDisk struct {
	*disk
	writesLeft int
	written    int64
	deleted    bool
}

func (d *dyingDisk) Batch(ctx context.Context, ops ...*storage.Operation) error {
	if d.writesLeft == 0 {
		return nil
	}
	d.writesLeft--
	for _, op := range ops {
		d.written += int64(len(op.Value))
		d.deleted = d.deleted || op.Type == storage.Delete
	}
	return d.disk.Batch(ctx, ops...)
}

func TestCrashAtEachWriteOfACompactionLosesNothing(t *testing.T) {
	const runs = 800
	var heads, tails []ptrace.Span
	for trace := range uint64(runs) {
		spans := silentFailure.Spans(trace, agenttest.Past)
		heads, tails = append(heads, spans[:3]...), append(tails, spans[3:]...)
	}
	for writes, finished := 1, false; !finished; writes++ {
		require.Less(t, writes, 20, "the journal is never compacted")
		d := durable{newRig(t), newDisk(t)}
		dying := &dyingDisk{disk: d.disk, writesLeft: -1}
		require.NoError(t, d.StartFrom(t.Context(), dying))
		for dying.written < 2*d.Memory()+2<<20 { // resends grow the journal and not the state
			d.send(heads...)
		}
		dying.writesLeft = writes
		d.after(0)
		if finished = dying.deleted; finished {
			require.Greater(t, writes, 2, "the snapshot should take several entries")
		}

		d.crash()
		d.send(tails...)
		d.after(grace)
		require.Len(t, d.verdicts, runs, "crash after %d writes", writes)
		for _, v := range d.verdicts {
			require.Equal(t, vocab.ReasonUnresolvedAction, v.Reason, "crash after %d writes", writes)
			require.EqualValues(t, 2, v.Tool.Calls)
		}
	}
}
