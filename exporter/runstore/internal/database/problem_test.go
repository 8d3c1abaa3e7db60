package database

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// at is some minutes after sample.Start.
func at(minutes int) time.Time { return sample.Start.Add(time.Duration(minutes) * time.Minute) }

// failedAt is a run in which deploy failed, and that ended at(minutes).
func failedAt(id string, minutes int) report.Report {
	return sample.Later(sample.Failed(id, "deploy"), time.Duration(minutes)*time.Minute)
}

func ofVersion(version string, r report.Report) report.Report {
	r.Run.Version = version
	return r
}

func idOf(tool string) string { return sample.Failed("", tool).Problems[0] }

func problems(t *testing.T, db *DB, owner tenant.ID, f filter.Filter) []Problem {
	t.Helper()
	all, err := db.Problems(t.Context(), owner, &f, sample.Now)
	require.NoError(t, err)
	return all
}

func problemAt(t *testing.T, db *DB, id string, now time.Time) *Problem {
	t.Helper()
	p, err := db.Problem(t.Context(), "", id, filter.Filter{}, now)
	require.NoError(t, err)
	return p
}

func setState(t *testing.T, db *DB, id string, change filter.Change, now time.Time) {
	t.Helper()
	found, err := db.SetState(t.Context(), "", id, change, now)
	require.NoError(t, err)
	require.True(t, found)
}

func TestAProblemKnowsItsFirstVersionWhateverTheOrder(t *testing.T) {
	for _, order := range permutations([]report.Report{
		ofVersion("1", sample.Clean("fine")),
		ofVersion("2", failedAt("first", 10)), ofVersion("2", sample.Later(sample.Clean("lucky"), 12*time.Minute)),
		ofVersion("3", failedAt("last", 20)),
	}) {
		db := openEmpty(t)
		put(t, db, order...)
		p := problemAt(t, db, idOf("deploy"), at(30))
		assert.Equal(t, []any{"2", at(10), at(20), int64(2)}, []any{p.FirstVersion, p.FirstSeen, p.LastSeen, p.Runs})
		assert.Equal(t, []VersionShare{{"3", 1, 1, 1}, {"2", 1, 2, 0.5}, {"1", 0, 1, 0}}, p.Versions)
		assert.Equal(t, []Count{{at(10), 1}, {at(15), 0}, {at(20), 1}, {at(25), 0}, {at(30), 0}}, p.Counts[len(p.Counts)-5:])
	}
}

func TestARevisionMovesItsRunOutOfAProblem(t *testing.T) {
	db, redone := openEmpty(t), sample.Clean("a")
	redone.Revision = 2
	put(t, db, sample.Failed("a", "deploy"), sample.Failed("b", "send"), sample.Failed("c", "send"), redone)
	all := problems(t, db, "", filter.Filter{})
	require.Len(t, all, 1)
	assert.Equal(t, []any{"send", int64(2)}, []any{all[0].Tool, all[0].Runs})
}

func TestOnlyALaterRunRegressesAResolvedProblem(t *testing.T) {
	db, id := openEmpty(t), idOf("deploy")
	putAt(t, db, at(1), failedAt("a", 1))
	setState(t, db, id, filter.Change{State: filter.StateResolved}, at(10))

	revised := failedAt("a", 1)
	revised.Revision, revised.Run.Duration = 2, 11*60
	putAt(t, db, at(12), failedAt("late", 5), revised)
	assert.Equal(t, filter.StateResolved, problemAt(t, db, id, at(12)).State)

	putAt(t, db, at(13), failedAt("again", 13))
	assert.Equal(t, filter.StateRegressed, problemAt(t, db, id, at(13)).State)
}

func TestARevisionTakesBackTheRegressionThatOnlyItsRunMade(t *testing.T) {
	db, id := openEmpty(t), idOf("deploy")
	putAt(t, db, at(1), failedAt("old", 1))
	setState(t, db, id, filter.Change{State: filter.StateResolved}, at(10))
	db.KeepNotices()
	stands := func(reports ...report.Report) []any {
		putAt(t, db, at(20), reports...)
		notice, err := db.NextNotice(t.Context())
		require.NoError(t, err)
		return []any{problemAt(t, db, id, at(20)).State, notice != nil}
	}
	cleared := func(run string, minutes int) report.Report {
		r := sample.Later(sample.Clean(run), time.Duration(minutes)*time.Minute)
		r.Revision = 2
		return r
	}
	regressed := []any{filter.StateRegressed, true}
	assert.Equal(t, regressed, stands(failedAt("a", 12), failedAt("b", 13)))
	assert.Equal(t, regressed, stands(cleared("b", 13)))
	assert.Equal(t, []any{filter.StateResolved, false}, stands(cleared("a", 12)))
	assert.Equal(t, regressed, stands(failedAt("c", 11)), "it is still resolved as of the first time")
}

func TestAMuteEndsByItself(t *testing.T) {
	db, id := openEmpty(t), idOf("deploy")
	putAt(t, db, at(1), failedAt("a", 1))
	setState(t, db, id, filter.Change{State: filter.StateMuted, Until: at(60)}, at(2))
	putAt(t, db, at(3), failedAt("b", 3))
	muted, after := problemAt(t, db, id, at(59)), problemAt(t, db, id, at(60))
	assert.Equal(t, []any{filter.StateMuted, at(60)}, []any{muted.State, muted.MutedUntil})
	assert.Equal(t, []any{filter.StateOpen, time.Time{}}, []any{after.State, after.MutedUntil})
}

func TestAMuteUntilTheLastDateStillHasAJSONForm(t *testing.T) {
	db, id := openEmpty(t), idOf("deploy")
	put(t, db, sample.Failed("a", "deploy"))
	change, err := filter.ParseChange("muted", "9999-12-31T23:59:59-05:00", sample.Now)
	require.NoError(t, err)
	setState(t, db, id, change, sample.Now)
	text, err := json.Marshal(problems(t, db, "", filter.Filter{}))
	require.NoError(t, err)
	assert.Contains(t, string(text), `"state":"muted","until":"9999-12-31T23:59:59.999Z"`)
}

func TestOnlyAProblemThatWasSetAsideOutlivesItsRuns(t *testing.T) {
	db := openEmpty(t)
	put(t, db, sample.Failed("a", "open"), sample.Failed("b", "resolved"), sample.Failed("c", "deleted"))
	setState(t, db, idOf("resolved"), filter.Change{State: filter.StateResolved}, sample.Now)
	require.NoError(t, db.Delete(t.Context(), "", "c"))
	assert.Nil(t, problemAt(t, db, idOf("deleted"), sample.Now))
	require.NoError(t, db.Expire(t.Context(), sample.Now.Add(time.Hour)))
	assert.Nil(t, problemAt(t, db, idOf("open"), sample.Now))
	assert.Equal(t, filter.StateResolved, problemAt(t, db, idOf("resolved"), sample.Now).State)
}

func TestTenantsShareNoProblem(t *testing.T) {
	const acme = "x-tenant=acme"
	db, theirs := openEmpty(t), sample.Failed("a", "deploy")
	theirs.Tenant = acme
	put(t, db, theirs)
	assert.Nil(t, problemAt(t, db, idOf("deploy"), sample.Now))

	put(t, db, sample.Failed("a", "deploy"), sample.Failed("b", "deploy"))
	setState(t, db, idOf("deploy"), filter.Change{State: filter.StateMuted}, sample.Now)
	p := problems(t, db, acme, filter.Filter{})[0]
	assert.Equal(t, []any{filter.StateOpen, int64(1)}, []any{p.State, p.Runs})
}

// invented are failed runs of one service, each with a tool of its own.
func invented(service string, count int) []report.Report {
	reports := make([]report.Report, count)
	for i := range reports {
		r := sample.Failed(fmt.Sprint(service, i), fmt.Sprint("tool", i))
		r.Run.Service, r.Problems, r.ProblemDetails = service, nil, nil
		problem.Add(&r, report.ProblemDetail{Tool: r.Evidence[0].Tool})
		reports[i] = r
	}
	return reports
}

func TestInventedToolsOverflowAndLeaveRoomForOtherServices(t *testing.T) {
	db := openEmpty(t)
	db.KeepNotices()
	put(t, db, invented("noisy", maxProblemsOfService+30)...)
	put(t, db, sample.Failed("a", "deploy"))

	all := problems(t, db, "", filter.Filter{})
	assert.Len(t, all, maxProblemsOfService+2)
	assert.Equal(t, []any{OverflowID, int64(30)}, []any{all[0].ID, all[0].Runs})
	assert.Len(t, listed(t, db, "", filter.Filter{Problem: OverflowID}), 30)
	assert.NotNil(t, problemAt(t, db, idOf("deploy"), sample.Now))

	var sent, announced int64
	for _, notice := range drain(t, db) {
		sent, announced = sent+1, announced+notice.Count
	}
	assert.EqualValues(t, len(all), announced)
	assert.LessOrEqual(t, sent, int64(maxNotices+3))

	require.NoError(t, db.Delete(t.Context(), "", "noisy0"))
	next := invented("noisy", maxProblemsOfService+31)[maxProblemsOfService+30]
	put(t, db, next)
	assert.NotNil(t, problemAt(t, db, next.Problems[0], sample.Now), "there is room again")
}

// drain dismisses all notices.
func drain(t *testing.T, db *DB) (notices []Notice) {
	t.Helper()
	for {
		notice, err := db.NextNotice(t.Context())
		require.NoError(t, err)
		if notice == nil {
			return notices
		}
		require.NoError(t, db.Dismiss(t.Context(), notice))
		notices = append(notices, *notice)
	}
}

func TestAReportOfTheFirstReleaseHasAProblemAndNoNotice(t *testing.T) {
	db, old := openEmpty(t), sample.Failed("a", "deploy")
	db.KeepNotices()
	old.Problems, old.ProblemDetails = nil, nil
	put(t, db, old)
	assert.Equal(t, []string{"a"}, listed(t, db, "", filter.Filter{Problem: idOf("deploy")}))
	assert.Empty(t, drain(t, db))
}
