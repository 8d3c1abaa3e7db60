package statement

import "github.com/runfailure/runfailure/internal/read/classify/words"

// These hold a SQL statement's first word.
var (
	// queries read, unless a clause in them writes.
	queries = words.SetOf(`from select table values with`)
	// inspections read whatever follows them, as in SHOW CREATE TABLE.
	inspections = words.SetOf(`desc describe show summarize`)
	// sessionCommands neither read nor write.
	sessionCommands = words.SetOf(`begin commit declare end rollback set start use`)
	// commands write. Each has the words that can follow it in SQL, and seldom do in English.
	commands = map[string]words.Set{
		"alter": objects, "create": objects, "drop": objects,
		"delete": words.SetOf(`from`), "insert": words.SetOf(`ignore into or overwrite`), "truncate": words.SetOf(`table`),
		"merge": words.SetOf(`into`), "replace": words.SetOf(`into`), "upsert": words.SetOf(`into`),
		"grant": privileges, "revoke": privileges,
		"analyze": nil, "attach": nil, "call": nil, "cluster": nil, "comment": nil, "copy": nil, "do": nil, "exec": nil,
		"execute": nil, "kill": nil, "load": nil, "optimize": nil, "refresh": nil, "reindex": nil, "rename": nil, "update": nil,
		"vacuum": nil,
	}
	objects = words.SetOf(`
		database extension function index materialized or policy procedure role schema sequence table temp temporary trigger
		type unique user view`)
	privileges = words.SetOf(`all delete execute insert select update usage`)
)

var (
	// writingClauses make a write of a query: SELECT INTO, a CTE that changes rows, or a next statement with no semicolon.
	writingClauses = words.SetOf(`alter create delete drop exec execute grant insert into merge truncate update`)
	// harmlessAfter are the tokens after which such a word locks rows or is a name: FOR UPDATE, AS delete, [Update].
	harmlessAfter = words.SetOf(`. [ as for key`)
	// writingFunctions have an effect when a query calls them, and so do those that start with one of writingPrefixes.
	writingFunctions = words.SetOf(`
		cron.schedule cron.unschedule dblink_exec lo_import lo_unlink nextval pg_cancel_backend pg_notify pg_reload_conf
		pg_terminate_backend setval`)
	writingPrefixes = words.SetOf(`cancel create delete drop insert purge refresh update upsert`)

	// rowCommands change rows, so that their table and values say which.
	rowCommands = words.SetOf(`delete insert replace update upsert`)
	// beforeTable are the words between such a command and its table.
	beforeTable = words.SetOf(`from ignore into only or replace`)
	// conditions choose rows as much as values do.
	conditions = words.SetOf(`!= < <= <> > >= and between in is like not or where`)
)
