package resilience

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
)

// editJournal opens the stopped collector's file_storage file. Entries are its keys, oldest first.
func (r rig) editJournal(t *testing.T, edit func(bucket *bbolt.Bucket, entries [][]byte) error) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(r.collector.Dir, "processor_run_failure_*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	db, err := bbolt.Open(files[0], 0o600, &bbolt.Options{Timeout: harness.Deadline})
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Update(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket([]byte("default"))
		var entries [][]byte
		cursor := bucket.Cursor()
		for key, _ := cursor.Seek([]byte("entry/")); bytes.HasPrefix(key, []byte("entry/")); key, _ = cursor.Next() {
			entries = append(entries, slices.Clone(key))
		}
		require.Greater(t, len(entries), 2)
		return edit(bucket, entries)
	}))
}

func flipBit(bucket *bbolt.Bucket, key []byte) error {
	value := slices.Clone(bucket.Get(key))
	value[len(value)/2] ^= 1
	return bucket.Put(key, value)
}

func TestDamagedJournalGivesNoFalseAllClear(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(*bbolt.Bucket, [][]byte) error{
		"flipped bit":   func(b *bbolt.Bucket, entries [][]byte) error { return flipBit(b, entries[len(entries)/2]) },
		"cut entry":     func(b *bbolt.Bucket, entries [][]byte) error { return b.Put(entries[len(entries)/2], []byte{1}) },
		"missing entry": func(b *bbolt.Bucket, entries [][]byte) error { return b.Delete(entries[len(entries)/2]) },
		"missing last":  func(b *bbolt.Bucket, entries [][]byte) error { return b.Delete(entries[len(entries)-1]) },
		"damaged head":  func(b *bbolt.Bucket, _ [][]byte) error { return flipBit(b, []byte("head")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, withStorage)
			runs := workload.Runs(seed, 1, 200)
			r.sendLive(workload.Heads(runs))
			r.collector.Kill()
			r.editJournal(t, damage)

			r.collector.Restart()
			assert.Positive(t, r.selfMetric(t, "journal_errors"))
			r.collector.Restart() // the loss has to be remembered too
			r.requireNoFalseAllClearAfterLoss(t, runs)
		})
	}
}

func TestFullStoreStopsNoSpanAndGivesNoFalseAllClear(t *testing.T) {
	t.Parallel()
	small := []string{"extensions::file_storage::max_size: 131072"}
	fill := func(t *testing.T) (rig, []workload.Run) {
		t.Helper()
		r := start(t, withStorage, small)
		runs := workload.Runs(seed, 1, 400)
		harness.NewSender(t, r.collector.GRPC).Send(workload.Batches(r.clock.Stamp(workload.Heads(runs)), batchSize)...)
		require.Positive(t, r.selfMetric(t, "journal_errors"), "the store is not full")
		return r, runs
	}

	t.Run("running on", func(t *testing.T) {
		t.Parallel()
		r, runs := fill(t)
		r.sendLive(workload.Tails(runs))
		workload.AwaitWhole(t, runs, r.sink)
		assert.Zero(t, workload.MissingSpans(runs, r.sink))
	})
	for name, interrupt := range interruptions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, runs := fill(t)
			interrupt(r.collector)
			r.requireNoFalseAllClearAfterLoss(t, runs)
		})
	}
}

// requireNoFalseAllClearAfterLoss ends runs whose heads the collector may have lost.
func (r rig) requireNoFalseAllClearAfterLoss(t *testing.T, runs []workload.Run) {
	t.Helper()
	r.sendLive(workload.Tails(runs))
	lost := workload.RequireRightOrLost(t, runs, workload.AwaitEnded(t, runs, r.sink))
	assert.Empty(t, workload.FalseAllClears(runs, r.sink.Verdicts()))
	assert.Zero(t, workload.MissingSpans(runs, r.sink))
	t.Logf("%d of %d runs are evidence_lost", lost, len(runs))

	// The doubt ends with the runs that were open.
	later := workload.Runs(seed, 1_000_000, 20)
	r.sendLive(workload.Whole(later))
	workload.AwaitWhole(t, later, r.sink)
}
