package database

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
)

func TestDeleteLeavesNothingBehind(t *testing.T) {
	db := openEmpty(t)
	db.KeepNotices()
	last := revision("c", 3, 0, 1, "b")
	last.Attributes, last.Run.OtherTraces = map[string]string{"customer": "acme"}, []string{sample.Trace("other").String()}
	put(t, db, revision("a", 1, 0, 1), revision("b", 2, 0, 1, "a"), last)
	require.NoError(t, db.Delete(t.Context(), "", "c"))
	for _, table := range []string{"runs", "series", "members", "counts", "replaced", "attributes", "traces", "problems", "notices"} {
		var rows int
		require.NoError(t, db.reader.QueryRow(`SELECT count(*) FROM `+table).Scan(&rows))
		assert.Zero(t, rows, table)
	}
}

func TestDeleteForgetsTheProblemOfAnEarlierRevision(t *testing.T) {
	db, cleared := openEmpty(t), sample.Clean("a")
	cleared.Revision = 2
	put(t, db, sample.Failed("a", "deploy"), cleared)
	require.NoError(t, db.Delete(t.Context(), "", "a"))
	assert.Nil(t, problemAt(t, db, idOf("deploy"), sample.Now))
}

func TestExpireGoesByArrival(t *testing.T) {
	db := openEmpty(t)
	putAt(t, db, sample.Now, numbered(0, 2*expireChunk+1)...)
	putAt(t, db, sample.Now.Add(time.Hour), sample.Clean("kept"))
	require.NoError(t, db.Expire(t.Context(), sample.Now.Add(time.Minute)))
	assert.Equal(t, []string{"kept"}, listed(t, db, "", filter.Filter{}))
	assert.EqualValues(t, 1, total(t, db))
}

func TestTheSizeLimitDropsTheOldest(t *testing.T) {
	const limit, runs = 512 << 10, 1000
	path := filepath.Join(t.TempDir(), "runs.db")
	db := openAt(t, path, 0)
	put(t, db, sample.Failed("first", "retired_tool"))
	put(t, db, numbered(1, runs/2)...)
	require.NoError(t, db.Close())
	require.Greater(t, sizeOf(t, path), int64(limit), "the limit is lowered on a file that is past it")

	db = openAt(t, path, limit)
	var dropped int64
	for i := runs / 2; i < runs; i += 100 {
		dropped += putAt(t, db, sample.Now, numbered(i, i+100)...)
	}
	assert.Zero(t, find(t, db, "first"))
	assert.Nil(t, problemAt(t, db, idOf("retired_tool"), sample.Now))
	assert.NotNil(t, find(t, db, "800").Report, "no more goes than has to")
	assert.Equal(t, runs-dropped, total(t, db))
	require.NoError(t, db.Close())
	assert.LessOrEqual(t, sizeOf(t, path), int64(limit))
}

func TestTheSizeLimitSparesWhatIsBeingAcknowledged(t *testing.T) {
	db := openAt(t, filepath.Join(t.TempDir(), "runs.db"), 1)
	put(t, db, sample.Clean("a"))
	put(t, db, sample.Clean("b"), sample.Clean("c"))
	assert.Equal(t, []string{"c", "b"}, listed(t, db, "", filter.Filter{}))
	put(t, db, sample.Clean("b"))
	assert.Equal(t, []string{"c", "b"}, listed(t, db, "", filter.Filter{}), "a resend takes no room")
}

func sizeOf(t *testing.T, path string) int64 {
	t.Helper()
	file, err := os.Stat(path)
	require.NoError(t, err)
	return file.Size()
}
