package database

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

func answer(t *testing.T, db *DB, checkpoints ...report.Checkpoint) {
	t.Helper()
	_, err := db.Put(t.Context(), sample.Now, nil, checkpoints...)
	require.NoError(t, err)
}

func checkpoint(t *testing.T, db *DB, owner tenant.ID, id string) *report.Checkpoint {
	t.Helper()
	c, err := db.Checkpoint(t.Context(), owner, id)
	require.NoError(t, err)
	return c
}

func checkpointsOf(t *testing.T, db *DB, r report.Report) (ids []string) {
	t.Helper()
	all, err := db.CheckpointsOf(t.Context(), "", &r)
	require.NoError(t, err)
	for i := range all {
		ids = append(ids, all[i].ID)
	}
	return ids
}

func TestACheckpointKeepsItsFirstAnswerAndIsNoRun(t *testing.T) {
	db, first := openEmpty(t), sample.Checkpoint("ask", sample.Failed("a", "deploy"), time.Second)
	db.KeepNotices()
	answer(t, db, first, sample.Checkpoint("ask", sample.Clean("a"), time.Minute))
	assert.Equal(t, &first, checkpoint(t, db, "", "ask"))
	assert.Nil(t, checkpoint(t, db, "x-tenant=acme", "ask"))

	assert.Zero(t, find(t, db, "a"))
	assert.Zero(t, total(t, db))
	assert.Empty(t, problems(t, db, "", filter.Filter{}))
	assert.Empty(t, drain(t, db))
	assert.False(t, (&reader{db: db}).poll(t, 10))
}

func TestARunHasOnlyItsOwnCheckpoints(t *testing.T) {
	db, r := openEmpty(t), sample.Clean("a")
	beforeItsName, nextUse := r, sample.Later(r, time.Hour)
	beforeItsName.Run.ID = r.Run.TraceID.String()
	answer(t, db, sample.Checkpoint("second", r, 2*time.Second), sample.Checkpoint("first", beforeItsName, time.Second),
		sample.Checkpoint("next", nextUse, time.Hour), sample.Checkpoint("other", sample.Clean("b"), time.Second))
	assert.Equal(t, []string{"first", "second"}, checkpointsOf(t, db, r))
	assert.Equal(t, []string{"next"}, checkpointsOf(t, db, nextUse))

	put(t, db, r)
	require.NoError(t, db.Delete(t.Context(), "", "a"))
	assert.Empty(t, checkpointsOf(t, db, r))
	assert.NotNil(t, checkpoint(t, db, "", "other"))
	require.NoError(t, db.Expire(t.Context(), sample.Now.Add(time.Hour)))
	assert.Nil(t, checkpoint(t, db, "", "other"))
}

func TestDeleteSparesTheCheckpointsOfAnotherRunInTheTrace(t *testing.T) {
	db, first, second := openEmpty(t), sample.Clean("a"), sample.Later(sample.Clean("b"), time.Hour)
	second.Run.TraceID = first.Run.TraceID
	unnamed := func(r report.Report) report.Report {
		r.Run.ID = r.Run.TraceID.String()
		return r
	}
	answer(t, db, sample.Checkpoint("first", unnamed(first), time.Second), sample.Checkpoint("second", unnamed(second), time.Hour),
		sample.Checkpoint("earlier use", sample.Later(first, -time.Hour), -time.Hour))
	put(t, db, first, second)
	require.NoError(t, db.Delete(t.Context(), "", "a"))
	assert.Nil(t, checkpoint(t, db, "", "first"))
	assert.Nil(t, checkpoint(t, db, "", "earlier use"))
	assert.Equal(t, []string{"second"}, checkpointsOf(t, db, second))
}

func TestTheOldestCheckpointsGoAtEachLimit(t *testing.T) {
	db := openEmpty(t)
	asked := []report.Checkpoint{sample.Checkpoint("quiet", sample.Clean("b"), time.Second)}
	for i := range maxCheckpointsOfRun + 1 {
		asked = append(asked, sample.Checkpoint(fmt.Sprint(i), sample.Clean("a"), time.Second))
	}
	answer(t, db, asked...)
	assert.Nil(t, checkpoint(t, db, "", "0"))
	assert.NotNil(t, checkpoint(t, db, "", "1"))
	assert.NotNil(t, checkpoint(t, db, "", "quiet"))

	// As if all those in between had been stored.
	_, err := db.writer.Exec(`UPDATE checkpoints SET number = ? WHERE id = '1'`, maxCheckpoints)
	require.NoError(t, err)
	answer(t, db, sample.Checkpoint("last", sample.Clean("c"), time.Second))
	assert.Nil(t, checkpoint(t, db, "", "quiet"))
	assert.NotNil(t, checkpoint(t, db, "", "2"))
}
