package database

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var addFixture = flag.Bool("add-fixture", false, "write testdata for the current schema, if it has none")

func fixture(version int, extension string) string {
	return filepath.Join("testdata", fmt.Sprintf("schema-%d.%s", version, extension))
}

// writeFixture fills every table, and records the report that "renamed" must always give.
func writeFixture(t *testing.T, version int) {
	t.Helper()
	renamed, theirs := revision("renamed", 2, 0, 5, "old"), sample.Clean("theirs")
	renamed.Run.ConversationID, renamed.Cost, theirs.Tenant = "chat", new(0.25), "x-tenant=acme"
	renamed.Trajectory = report.Trajectory{Truncated: true, Calls: []report.Call{
		{SpanID: vocab.SpanID{2}, Kind: vocab.CallKindLLM, Name: "model", Duration: 1.5, Outcome: vocab.OutcomeOK},
	}}
	renamed.Run.Version, renamed.Reply, renamed.Attributes = "2", vocab.ReplyAdmits, map[string]string{"customer": "acme"}
	renamed.Run.OtherTraces = []string{sample.Trace("other").String()}
	db := openAt(t, fixture(version, "db"), 0)
	db.KeepNotices()
	put(t, db, revision("old", 1, 0, 1), renamed, sample.Clean("team/clean"), theirs)
	answer(t, db, sample.Checkpoint("ask", renamed, time.Second))
	setState(t, db, idOf("deploy"), filter.Change{State: filter.StateMuted, Until: sample.Now.Add(time.Hour)}, sample.Now)
	require.NoError(t, db.Close())
	text, err := json.Marshal(renamed)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(fixture(version, "json"), append(text, '\n'), 0o600))
}

func TestEverySchemaStillOpens(t *testing.T) {
	latest := len(migrations())
	if _, err := os.Stat(fixture(latest, "db")); err != nil && *addFixture {
		writeFixture(t, latest)
	}
	for version := 1; version <= latest; version++ {
		db := openFixture(t, version)
		var want report.Report
		require.NoError(t, json.Unmarshal(contents(t, fixture(version, "json")), &want))
		problem.Infer(&want)
		assert.Equal(t, &want, find(t, db, "old").Report)
		assert.Equal(t, []string{"renamed"}, listed(t, db, "", filter.Filter{UnresolvedTool: "deploy", Conversation: "chat"}))
		assert.Equal(t, []string{"theirs"}, listed(t, db, "x-tenant=acme", filter.Filter{}))

		put(t, db, revision("old", 1, 0, 1), revision("new", 1, 0, 9))
		assert.Equal(t, []string{"new", "renamed", "team/clean"}, listed(t, db, "", filter.Filter{}))
		assert.EqualValues(t, 3, total(t, db))
		assert.Equal(t, schemaOf(t, openEmpty(t)), schemaOf(t, db), "a released migration has been edited")
	}
}

func openFixture(t *testing.T, version int) *DB {
	t.Helper()
	path := filepath.Join(t.TempDir(), "runs.db")
	require.NoError(t, os.WriteFile(path, contents(t, fixture(version, "db")), 0o600))
	return openAt(t, path, 0)
}

func TestTheRunsOfSchema1AreGivenProblems(t *testing.T) {
	db := openFixture(t, 1)
	all := problems(t, db, "", filter.Filter{Silent: new(true)})
	require.Len(t, all, 1)
	assert.Equal(t, []any{"deploy failed", vocab.CategoryOther, int64(1), at(5)}, []any{all[0].Title, all[0].Category, all[0].Runs, all[0].FirstSeen})
	assert.Equal(t, []string{"renamed"}, listed(t, db, "", filter.Filter{Problem: all[0].ID}))
	assert.Equal(t, []string{all[0].ID}, find(t, db, "renamed").Report.Problems)
	assert.Empty(t, drain(t, db))

	changes := reader{db: db}
	put(t, db, sample.Clean("new"))
	changes.poll(t, 10)
	assert.Equal(t, []string{"renamed@2", "team/clean@1", "new@1"}, changes.seen)
}

func TestSchema2KeepsMoreThanRuns(t *testing.T) {
	db := openFixture(t, 2)
	assert.Equal(t, []string{"renamed"}, listed(t, db, "", filter.Filter{
		Problem: idOf("deploy"), Version: "2", Replies: []vocab.Reply{vocab.ReplyAdmits}, Attributes: map[string]string{"customer": "acme"},
	}))
	assert.Equal(t, sample.Now.Add(time.Hour), problemAt(t, db, idOf("deploy"), sample.Now).MutedUntil)
	assert.Equal(t, []string{"ask"}, checkpointsOf(t, db, *find(t, db, sample.Trace("other").String()).Report))
	assert.Len(t, drain(t, db), 1)

	changes := reader{db: db}
	changes.poll(t, 10)
	assert.Equal(t, []string{"old@1", "renamed@2", "team/clean@1"}, changes.seen)
}

func schemaOf(t *testing.T, db *DB) []string {
	t.Helper()
	statements, err := collect(t.Context(), db.reader, newClause(`SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name`),
		func(rows *sql.Rows, text *string) error { return rows.Scan(text) })
	require.NoError(t, err)
	return statements
}

func TestAFileThatIsNotUnderstoodIsLeftUntouched(t *testing.T) {
	execute := func(script string) func(string) {
		return func(path string) {
			pool, err := connect(path, "", 1)
			require.NoError(t, err)
			_, err = pool.Exec(script)
			require.NoError(t, err)
			require.NoError(t, pool.Close())
		}
	}
	for message, write := range map[string]func(path string){
		"a newer runfailure wrote it (schema 99": execute(fmt.Sprint(`PRAGMA user_version = 99; PRAGMA application_id = `, applicationID)),
		"belongs to another program":             execute(`CREATE TABLE runs (miles)`),
		"not a database":                         func(path string) { require.NoError(t, os.WriteFile(path, []byte("receivers: {otlp: {}}\n"), 0o600)) },
	} {
		path := filepath.Join(t.TempDir(), "runs.db")
		write(path)
		before := contents(t, path)
		_, err := Open(t.Context(), path, 0)
		assert.ErrorContains(t, err, message)
		assert.ErrorContains(t, err, path)
		assert.Equal(t, before, contents(t, path), message)
	}
}

func TestMigrationsRunOnceAndAllOrNone(t *testing.T) {
	db := openEmpty(t)
	put(t, db, sample.Clean("a"))
	next := append(migrations(), `ALTER TABLE runs ADD COLUMN note TEXT`)

	require.Error(t, migrate(t.Context(), db.writer, append(next, `not SQL`)))
	assert.Equal(t, schemaOf(t, openEmpty(t)), schemaOf(t, db))

	for range 2 {
		require.NoError(t, migrate(t.Context(), db.writer, next))
	}
	version, err := schemaVersion(t.Context(), db.writer, len(next))
	require.NoError(t, err)
	assert.Len(t, next, version)
	assert.NotNil(t, find(t, db, "a").Report)
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestAPartClearsNoFailureUnderAnIDThatSchema1Superseded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.db")
	require.NoError(t, os.WriteFile(path, contents(t, fixture(1, "db")), 0o600))
	pool, err := connect(path, "", 1)
	require.NoError(t, err)
	_, err = pool.Exec(`INSERT INTO runs (tenant, id, revision, started, ended, stored_at, successor)
		SELECT tenant, 'older', revision, started, ended, stored_at, id FROM runs WHERE id = 'old'`)
	require.NoError(t, err)
	require.NoError(t, pool.Close())

	db := openAt(t, path, 0)
	for _, id := range []string{"older", "old"} {
		put(t, db, sample.Later(sample.Clean(id), 10*time.Minute))
		assert.Equal(t, vocab.VerdictFailed, find(t, db, id).Report.Verdict, id)
	}
}
