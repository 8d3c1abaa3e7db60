package statement

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func TestEffects(t *testing.T) {
	for want, texts := range map[vocab.Effect][]string{
		vocab.EffectRead: {
			"SELECT 1", "select name from boats;", "(SELECT 1) UNION (SELECT 2)", "SELECT 1;; SELECT 2;",
			"-- delete the old rows later\nSELECT * FROM boats", "/* DROP TABLE boats; */ SELECT 1", "# update\nSELECT 1",
			"SELECT created, b.update FROM boats b WHERE note = 'x; DROP TABLE boats'", `SELECT "delete", 1 AS update FROM boats`,
			"SELECT `insert` FROM boats", "SELECT [Update] FROM boats", "SELECT $$; DELETE FROM boats$$", `SELECT 'it''s; DELETE'`,
			"SELECT * FROM boats FOR UPDATE", "SELECT * FROM boats FOR NO KEY UPDATE", "SELECT TRUNCATE(1.5, 0), REPLACE(a, 'b', 'c')",
			"WITH moored AS (SELECT 1) SELECT * FROM moored", "with a as (select 1) select * from a",
			"EXPLAIN DELETE FROM boats", "EXPLAIN QUERY PLAN UPDATE boats SET a = 1", "EXPLAIN ANALYZE SELECT 1",
			"SHOW CREATE TABLE boats", "DESCRIBE boats", "PRAGMA table_info(boats)", "USE harbour; SELECT 1",
			"BEGIN; SET LOCAL statement_timeout = 5; SELECT 1; COMMIT", "SELECT generate_series(1, 3)", "SELECT 'unclosed",
			"```sql\nSELECT 1\n```",

			"{ boats { name } }", "query { boats { name } }", "query Fleet($n: Int = 3) @cached { boats(first: $n) { ...F } } fragment F on Boat { id }",
			"# mutation { sink }\nquery { a }", `query { search(text: "mutation { sink }") { mutation } }`, "subscription { moved { id } }",
			"query { boats { name }", "query mutation { a }",

			"MATCH (b:Set)-[:CREATE]->(c) WHERE b.note = 'x DELETE y' RETURN b.set // delete later", "optional match p = (a)--(b) return p",
			`db.boats.find({note: ".drop()", updatedAt: 1}).limit(1)`,
		},
		vocab.EffectWrite: {
			"INSERT INTO boats VALUES (1)", "insert into boats select * from hulls", "update boats set name = 'a'", "delete from boats",
			"drop table boats", "Create Or Replace View v As Select 1", "TRUNCATE boats", "VACUUM", "CALL moor(1)", "COMMIT",
			"-- look first\nDELETE FROM boats", "/* SELECT */ UPDATE boats SET a = 1", "SELECT 1; DELETE FROM boats", "SELECT 1\nDELETE FROM boats",
			"BEGIN; UPDATE boats SET a = 1; COMMIT", "BEGIN UPDATE boats SET a = 1; END", "begin; delete from boats; commit",
			"WITH gone AS (DELETE FROM boats RETURNING id) SELECT count(*) FROM gone", "WITH a AS (SELECT 1) INSERT INTO b SELECT * FROM a",
			"WITH a AS (SELECT 1) UPDATE b SET c = 1", "with a as (select 1) delete from b",
			"EXPLAIN ANALYZE DELETE FROM boats", "EXPLAIN (ANALYZE, BUFFERS) UPDATE boats SET a = 1",
			"SELECT * INTO old_boats FROM boats", "SELECT a FROM boats INTO OUTFILE '/tmp/a'", "SELECT setval('ids', 7)", "SELECT app.create_berth(7)",
			"```\nDELETE FROM boats\n```", "PRAGMA journal_mode = WAL", "SET GLOBAL max_connections = 5",
			`SELECT 'C:\'; DELETE FROM boats`, `SELECT 'a\''; DELETE FROM boats`, "SELECT 1 # it's\n; DELETE FROM boats",

			"mutation { sink(id: 1) }", "mutation Sink($id: ID!) { sink(id: $id) { id } }", "# look\nmutation{sink}",
			"fragment F on Boat { id } mutation { sink { ...F } }", "query A { a } mutation B { sink }", `mutation { rename(to: 'x') }`,
			"mutation ($in: In = {a: 1}) { sink(in: $in) }",

			"MATCH (b {url: 'http://a'}) DETACH DELETE b", "// tidy\nmatch (b) set b.a = 1", "CREATE (:Boat)", "UNWIND $rows AS r MERGE (b:Boat {id: r})",
			"db.boats.drop()", "db.getCollection('boats').findOneAndUpdate({}, {})", "select 1; drop table boats",
		},
		vocab.EffectNone: {
			"", ";", "select a window seat and pay", "delete my account", "update me on the weather", "show the fleet", "create a chart",
			"mutation testing in Go {fast}", "query the fleet", "with love", `{"delete": "boats"}`, `{ insert: "boats" }`,
			"match (or beat) the price", "create (a new) berth", "MATCH (b) CALL apoc.refactor.mergeNodes([b])", `db.boats.aggregate([{"$out": "a"}])`,
			"SELEC 1", "SELECT 1; FROBNICATE boats", "SET search_path = a", "SELECT 1\x00; DELETE FROM boats", "I want a boat",
			"SELECT '" + strings.Repeat("a", maxRead) + "'; DELETE FROM boats",
		},
	} {
		for _, text := range texts {
			assert.Equal(t, want, Read(text, false).Effect, "%.80s", text)
		}
	}
}

func TestAKnownStatementNeedsNoCapitals(t *testing.T) {
	for text, want := range map[string]vocab.Effect{
		"select 1": vocab.EffectRead, "show tables": vocab.EffectRead, "vacuum": vocab.EffectWrite, "truncate boats": vocab.EffectWrite,
	} {
		assert.Equal(t, want, Read(text, true).Effect, text)
		assert.Equal(t, vocab.EffectNone, Read(text, false).Effect, text)
	}
}

func TestGist(t *testing.T) {
	for _, c := range []struct {
		first, second string
		same          bool
	}{
		{"UPDATE boats SET nme = 'Ada' WHERE id = 4", "update Boats set name='Ada' where boat_id=4;", true},
		{"INSERT boats VALUES (4, 'Ada')", "INSERT INTO boats(id, name) VALUES ('4', 'Ada')", true},
		{`mutation { rename(id: 4, nme: "Ada") { nme } }`, `mutation R { rename(id: 4, name: "Ada") { id name } }`, true},
		{"UPDATE boats SET name = 'Ada' WHERE id = 4", "UPDATE boats SET name = 'Ada' WHERE id = 5", false},
		{"DELETE FROM boats WHERE id = 4", "DELETE FROM crews WHERE id = 4", false},
		{"DELETE FROM boats WHERE id > 4", "DELETE FROM boats WHERE id < 4", false},
		{"DELETE FROM boats WHERE id = 4", "UPDATE boats SET a = b WHERE id = 4", false},
		{`DELETE FROM boats WHERE a = 1 AND b = "x"`, `DELETE FROM boats WHERE a = 1 AND b = "y"`, false},
		{"UPDATE boats SET a = b", "UPDATE boats SET c = d", false},
		{"ALTER TABLE boats ADD a CHAR(3)", "ALTER TABLE boats ADD b CHAR(3)", false},
		{"CREATE (b:Boat {nme: 'Ada'}", `CREATE (b:Boat {name: "Ada"})`, true},
		{"db.boats.updateOne({id: 4}, {$set: {nme: 'Ada'})", `db.boats.updateOne({"id": 4}, {"$set": {"name": "Ada"}});`, true},
		{"CREATE (b:Boat {name: 'Ada'})", "CREATE (b:Boat {name: 'Eve'})", false},
		{"CREATE (b:Boat {name: 'Ada'})", "CREATE (b:Crew {name: 'Ada'})", false},
		{"MATCH (b) WHERE b.id > 4 DELETE b", "MATCH (b) WHERE b.id < 4 DELETE b", false},
		{"db.boats.updateOne({id: 4}, {$set: {n: 1}})", "db.boats.updateOne({id: 4}, {$inc: {n: 1}})", false},
		{"db.boats.deleteOne({id: 4})", "db.crews.deleteOne({id: 4})", false},
		{"db.boats.deleteMany({sunk: true})", "db.boats.deleteMany({moored: true})", false},
		{"mutation { sink(id: 4) }", "mutation { raise(id: 4) }", false},
		{"mutation { set(id: 4, state: OPEN) }", "mutation { set(id: 4, state: SHUT) }", false},
	} {
		first, second := Read(c.first, false).Gist, Read(c.second, false).Gist
		assert.Equal(t, c.same, first != 0 && first == second, c.first)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"WITH a AS (DELETE FROM \"b\".c) SELECT $x$ 'a' $x$, `d` . e /* f", "EXPLAIN (ANALYZE) UPDATE a SET b = E'\\''; PRAGMA c = 1",
		"query A($b: [C!] = {d: 1.5}) @e { f(g: \"\"\"h\"\"\") { ...I } } mutation { j }", "SELECT a\xff", `db.a.save({"": '', $b: -1.5}) // c`,
	} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, known bool) {
		if found := Read(text, known); found.Gist != 0 {
			require.Equal(t, vocab.EffectWrite, found.Effect)
		}
		require.Equal(t, vocab.EffectWrite, Read("DELETE FROM a; "+text, known).Effect)
	})
}

// BenchmarkRead shows that time grows with size alone: the rate is the same for both.
func BenchmarkRead(b *testing.B) {
	for name, size := range map[string]int{"2KiB": 2 << 10, "200KiB": 200 << 10} {
		text := "SELECT " + strings.Repeat(`("a".b, $1, 'c\\') `, size/19)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Read(text, true)
			}
		})
	}
}
