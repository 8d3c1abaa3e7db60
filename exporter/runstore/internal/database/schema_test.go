package database

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var addFixture = flag.Bool("add-fixture", false, "write testdata for the current schema, if it has none")

func fixture(version int, extension string) string {
	return filepath.Join("testdata", fmt.Sprintf("schema-%d.%s", version, extension))
}

// writeFixture stores three runs, and records the report that "renamed" must always give.
func writeFixture(t *testing.T, version int) {
	t.Helper()
	renamed, theirs := revision("renamed", 2, 0, 5, "old"), sample.Clean("theirs")
	renamed.Run.ConversationID, renamed.Cost, theirs.Tenant = "chat", new(0.25), "x-tenant=acme"
	renamed.Trajectory = report.Trajectory{Truncated: true, Calls: []report.Call{
		{SpanID: vocab.SpanID{2}, Kind: vocab.CallKindLLM, Name: "model", Duration: 1.5, Outcome: vocab.OutcomeOK},
	}}
	db := openAt(t, fixture(version, "db"), 0)
	put(t, db, revision("old", 1, 0, 1), renamed, sample.Clean("team/clean"), theirs)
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
		path := filepath.Join(t.TempDir(), "runs.db")
		require.NoError(t, os.WriteFile(path, contents(t, fixture(version, "db")), 0o600))
		db := openAt(t, path, 0)

		var want report.Report
		require.NoError(t, json.Unmarshal(contents(t, fixture(version, "json")), &want))
		assert.Equal(t, &want, find(t, db, "old").Report)
		assert.Equal(t, []string{"renamed"}, listed(t, db, "", filter.Filter{UnresolvedTool: "deploy", Conversation: "chat"}))
		assert.Equal(t, []string{"theirs"}, listed(t, db, "x-tenant=acme", filter.Filter{}))

		put(t, db, revision("old", 1, 0, 1), revision("new", 1, 0, 9))
		assert.Equal(t, []string{"new", "renamed", "team/clean"}, listed(t, db, "", filter.Filter{}))
		assert.EqualValues(t, 3, total(t, db))
		assert.Equal(t, schemaOf(t, openEmpty(t)), schemaOf(t, db), "a released migration has been edited")
	}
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
