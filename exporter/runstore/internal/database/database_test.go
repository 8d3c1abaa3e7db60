package database

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

func openAt(t *testing.T, path string, maxBytes int64) *DB {
	t.Helper()
	db, err := Open(t.Context(), path, maxBytes)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func openEmpty(t *testing.T) *DB {
	t.Helper()
	return openAt(t, filepath.Join(t.TempDir(), "runs.db"), 0)
}

func putAt(t *testing.T, db *DB, now time.Time, reports ...report.Report) (dropped int64) {
	t.Helper()
	entries := make([]Entry, len(reports))
	for i, r := range reports {
		var err error
		entries[i], err = NewEntry(r)
		require.NoError(t, err)
	}
	dropped, err := db.Put(t.Context(), now, entries)
	require.NoError(t, err)
	return dropped
}

func put(t *testing.T, db *DB, reports ...report.Report) {
	t.Helper()
	putAt(t, db, sample.Now, reports...)
}

func find(t *testing.T, db *DB, id string) Match {
	t.Helper()
	match, err := db.Find(t.Context(), "", id)
	require.NoError(t, err)
	return match
}

// listed pages through a filter's runs.
func listed(t *testing.T, db *DB, owner tenant.ID, f filter.Filter) []string {
	t.Helper()
	ids := []string{}
	for after := (filter.Cursor{}); ; {
		listing, err := db.List(t.Context(), owner, &f, after, 7)
		require.NoError(t, err)
		for _, r := range listing.Reports {
			ids = append(ids, r.Run.ID)
		}
		if after = listing.Next; after == (filter.Cursor{}) {
			return ids
		}
	}
}

func total(t *testing.T, db *DB) (runs int64) {
	t.Helper()
	buckets, err := db.Histogram(t.Context(), "", &filter.Filter{}, Grains[0])
	require.NoError(t, err)
	for _, bucket := range buckets {
		runs += bucket.Runs
	}
	return runs
}
