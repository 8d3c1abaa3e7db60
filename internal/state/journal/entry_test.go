package journal

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/gaps"
	"github.com/runfailure/runfailure/internal/state/outbox"
	"github.com/runfailure/runfailure/internal/state/tracker"
	"github.com/runfailure/runfailure/internal/testutil/filltest"
	"github.com/runfailure/runfailure/internal/wire"
)

func newTracker() *tracker.Tracker {
	return tracker.New(tracker.Settings{MaxCallsPerRun: 100, MaxRunDuration: time.Hour, MaxMemory: 1 << 20})
}

// Whatever an entry holds, it can be replayed and its runs judged.
func FuzzReplay(f *testing.F) {
	var entry Entry
	runs := newTracker()
	for kind := record.KindPlain; kind <= record.KindToolPart; kind++ {
		r := filltest.Filled[record.Record]()
		r.Kind, r.ID, r.Parent = kind, vocab.SpanID{byte(kind) + 1}, vocab.SpanID{byte(kind)}
		life, _ := runs.Keep("a=b", &r, 0)
		entry.Record(tracker.Ref{Key: tracker.Key{Tenant: "a=b", Trace: r.Trace}, Life: life}, &r)
	}
	for changes := range runs.Sweep(time.Minute) {
		changes.Forgotten = nil
		entry.Changes(changes, outbox.New(1<<20).Add(changes.Verdicts))
	}
	entry.Delivered([]outbox.ParcelID{1})
	f.Add(string(entry.coder.Bytes()), byte(1))

	f.Fuzz(func(t *testing.T, payload string, version byte) {
		runs := newTracker()
		replayer := newReplayer(State{runs, gaps.New(10), outbox.New(1 << 20)})
		_ = replayer.replay(codec.NewReader(payload), 1+version%Version) // a part may have been applied all the same
		replayer.runs.Finish(0)
		for changes := range runs.EndOfInput() {
			require.Equal(t, len(changes.Verdicts), wire.Encode(changes.Verdicts).SpanCount())
		}
		require.Zero(t, runs.Open())
	})
}
