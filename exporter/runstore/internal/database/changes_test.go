package database

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/report"
)

// reader follows the changes of the default tenant.
type reader struct {
	db     *DB
	cursor int64
	seen   []string
}

func nameOf(r *report.Report) string { return fmt.Sprint(r.Run.ID, "@", r.Revision) }

func (r *reader) poll(t *testing.T, limit int) (more bool) {
	t.Helper()
	reports, cursor, err := r.db.Changes(t.Context(), "", r.cursor, limit)
	require.NoError(t, err)
	for i := range reports {
		r.seen = append(r.seen, nameOf(&reports[i]))
	}
	r.cursor = cursor
	return len(reports) > 0
}

func TestAReaderSeesEachReportOnceInTheOrderStored(t *testing.T) {
	db, random := openEmpty(t), rand.New(rand.NewPCG(1, 2))
	slow, revisions := reader{db: db}, map[int]int64{}
	var want []string
	for range 200 {
		n := random.IntN(40)
		revisions[n]++
		// A run's time has nothing to do with when it arrives.
		r := revision(fmt.Sprint("run", n), revisions[n], n*7%40, n*7%40+1)
		theirs := r
		theirs.Tenant = "x-tenant=acme"
		put(t, db, r, theirs, r)
		if want = append(want, nameOf(&r)); random.IntN(8) == 0 {
			slow.poll(t, 3)
		}
	}
	for slow.poll(t, 3) {
	}
	assert.Equal(t, want, slow.seen)
}

func TestACursorOutlivesTheRunsThatItHasPassed(t *testing.T) {
	db := openEmpty(t)
	r := reader{db: db}
	put(t, db, sample.Clean("a"), sample.Clean("b"))
	r.poll(t, 10)
	require.NoError(t, db.Expire(t.Context(), sample.Now.Add(time.Hour)))
	put(t, db, sample.Clean("c"))
	r.poll(t, 10)
	assert.Equal(t, []string{"a@1", "b@1", "c@1"}, r.seen)

	_, _, err := openEmpty(t).Changes(t.Context(), "", r.cursor, 10)
	assert.ErrorIs(t, err, ErrForeignCursor)
}
