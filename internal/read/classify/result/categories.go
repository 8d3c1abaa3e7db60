package result

import "github.com/runfailure/runfailure/internal/model/vocab"

// categories sort errors by their HTTP status, else by the words of their type, else by those of their message. The first row that fits holds.
var categories = []category{
	{vocab.CategoryRateLimit, []int32{429}, listOf([]saying{
		{common, "quota exceeded|exceeded your current quota|insufficient quota"},
		{"Amazon S3", "slow down"},
	})},
	{vocab.CategoryTimeout, []int32{408, 504}, listOf([]saying{
		{common, "timed out|deadline exceeded"},
	})},
	{vocab.CategoryAuth, []int32{401, 407}, listOf([]saying{
		{common, "unauthorized|unauthenticated|authentication|not authenticated|auth|api key|credentials|not logged in|login required"},
		{common, "invalid token|expired token|token expired|token has expired|token is expired|session expired|invalid grant|jwt expired|log in again"},
		{"git", "could not read username"},
		{"npm", "e401|eneedauth"},
		{"Slack", "not authed|token revoked"},
	})},
	{vocab.CategoryPermission, []int32{403}, listOf([]saying{
		{common, "permission|permissions|forbidden|access denied|access is denied|not permitted|not allowed|not authorized|insufficient scope"},
		{common, "denied|not have access|don't have access|insufficient privilege|insufficient privileges"},
		{"GitHub", "not accessible by|protected branch"},
		{"git", "hook declined"},
		{"npm", "e403"},
		{"POSIX", "eacces|eperm|erofs|read only file system"},
		{"Slack", "missing scope|not in channel"},
	})},
	{vocab.CategoryUnavailable, []int32{500, 502, 503, 529}, listOf([]saying{
		{common, "unavailable|overloaded|bad gateway|internal server|server error|unreachable|network error|connection error|connect error"},
		{common, "temporarily down|under maintenance|try again later"},
		{common, "connection refused|connection reset|connection closed|connection lost|connection aborted|could not connect|failed to connect"},
		{"curl", "could not resolve host"},
		{"Go", "no such host"},
		{"Node.js", "econnrefused|econnreset|enotfound|eai again|ehostunreach|socket hang up|fetch failed"},
		{"Python", "name or service not known|name resolution|max retries exceeded|broken pipe|server disconnected"},
	})},
	{vocab.CategoryNotFound, []int32{404, 410}, listOf([]saying{
		{common, "not found|no such|does not exist|doesn't exist|could not find|couldn't find|cannot find|unable to find|unknown tool"},
		{"MySQL", "unknown column|unknown database|unknown table"},
		{"POSIX", "enoent|enotdir"},
		{"Python", "no module named"},
	})},
	{vocab.CategoryConflict, []int32{409, 412, 423}, listOf([]saying{
		{common, "conflict|conflicts|already exists|already taken|already in use|version mismatch|duplicate|locked|deadlock|precondition failed"},
		{"git", "fetch first|non fast forward|stale info"},
		{"POSIX", "eexist|ebusy|enotempty|file exists"},
		{"SQL", "unique constraint|unique violation|integrity error"},
	})},
	{vocab.CategoryInvalid, []int32{400, 405, 413, 415, 422}, listOf([]saying{
		{common, "invalid|validation|malformed|bad request|unprocessable|required|must be|should be|not valid|not a valid|syntax error|unsupported"},
		{"Java", "illegal argument"},
		{"Python", "json decode error|unexpected keyword argument|does not match format"},
	})},
}
