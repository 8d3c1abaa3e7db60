package toolname

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/words"
)

var (
	// databaseWords show that a tool takes statements.
	databaseWords = words.SetOf(`
		athena bigquery clickhouse cypher database databricks db duckdb gql graphql mariadb mongo mongodb mssql mysql neo4j oracle pg postgres postgresql
		psql redshift snowflake sql sqlite supabase trino`)
	// runningVerbs leave it to the statement what is done. Any other verb is done to the statement, as in save_query.
	runningVerbs = words.SetOf(`call do exec execute invoke perform query request run`)
	// accessVerbs do too, next to a query: a server's read_query and write_query differ only in what they allow.
	accessVerbs = words.SetOf(`read write`)
	// aboutStatements show that a tool only looks at a statement, or looks it up.
	aboutStatements = words.SetOf(`checker cost docs documentation formatter knowledge lint linter plan validator`)
)

// runsStatements reports whether a tool would run a statement that it is given.
func runsStatements(own []string) bool {
	takesQuery := databaseWords.Any(own) || slices.Contains(own, "query")
	return !aboutStatements.Any(own) && !slices.ContainsFunc(own, func(word string) bool {
		return isVerb(word) && !runningVerbs[word] && (!takesQuery || !accessVerbs[word])
	})
}

// Database returns what a server's read_query and write_query have in common: the name without that verb.
// Any other name is returned as it is.
func Database(name string) string {
	if all := words.Split(name); accessVerbs.Any(all) {
		return strings.Join(slices.DeleteFunc(all, accessVerbs.Has), " ")
	}
	return name
}
