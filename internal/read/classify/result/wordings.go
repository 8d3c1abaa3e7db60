package result

// These are the words in which tools report a failure that they do not raise.
// They are compared in lower case, leaving out quotations and what repeats an argument.

// openings mean a failure at the start of a result. So do "Error …", "… error:" and "… failed", which sentence.go parses.
var openings = listOf([]saying{
	{common, "failed to|unable to|could not|couldn't|cannot|can't|can not|fatal:"},
	{common, "an error occurred|an error has occurred|an error occured|an exception occurred|an unexpected error|an unknown error"}, //nolint:misspell // as tools spell it
	{common, "there was an error|there was a problem|something went wrong|encountered an error|an error was encountered|the following errors occurred"},
	{common, "i couldn't|i could not|i was unable to|success: false|status: error|status: failed"},
	{common, "err:|operation aborted|request aborted|transaction aborted|transaction rolled back:"},
	{"Agno", "timeout after"},
	{"JavaScript", "uncaught exception|uncaught error|uncaught typeerror|uncaught referenceerror|uncaught (in promise)|unexpected token"},
	{"Oracle", "ora-"},
	{"PHP's PDO", "sqlstate["},
	{"Go", "panic:"},
	{"CrewAI", "i encountered an error"},
	{"LangChain GitHub tools", "you're attempting to commit|file content was not updated"},
	{"Python", "traceback (most recent call last)"},
})

// failureClasses open the repr of an object that is a failure whatever its fields.
var failureClasses = listOf([]saying{
	{common, "errorresponse(|errorresult(|toolfailure("},
	{"Python's result and returns packages", "err(|failure("},
	{"urllib3", "httpconnectionpool(|httpsconnectionpool("},
	// These are tuples, less their bracket.
	{"PyMySQL", `1045, "access denied|1054, "unknown column|1062, "duplicate entry|1064, "you have an error|1146, "table '|1213, 'deadlock`},
	{"PyMySQL", `1451, 'cannot delete|1452, 'cannot add|2003, "can't connect|2013, 'lost connection`},
	{"smtplib", "421, b'|450, b'|451, b'|452, b'|530, b'|535, b'|550, b'|552, b'|553, b'|554, b'"},
})

// complaints mean a failure anywhere in a result of one short line.
var complaints = listOf([]saying{
	{common, "not found|does not exist|doesn't exist|no such|permission denied|access denied"},
	{common, "timed out|rate limit exceeded|too many requests|quota exceeded|connection refused|service unavailable|internal server error"},
	{common, "not authenticated|not authorized|invalid api key|bad gateway|bad credentials|api key not set|unknown tool"},
	{common, "connection reset by peer|you do not have permission|you don't have permission"},
	{"GitHub MCP server", "missing required"},
	{"Go", "deadline exceeded|i/o timeout|unexpected eof"},
	{"Node.js", "socket hang up|connect econnrefused|connect etimedout|connect ehostunreach|read econnreset|getaddrinfo"},
	{"POSIX", "no space left on device|read-only file system|broken pipe"},
	{"JavaScript", "is not a function|is not an object|is not defined|is not iterable"},
	{"Pydantic", "validation error for|validation errors for"},
	{"Python", "errno|has no attribute"},
})

// refusals are complaints that could also be the answer to a question, so they count only from a tool that surely writes.
var refusals = listOf([]saying{
	{common, "already exists|is required|are required|not allowed|not permitted|not supported|not available|not configured|is locked"},
	{common, "is invalid|is not valid|not a valid|was declined|was rejected|card declined|payment declined|went wrong|unsuccessful"},
	{common, "could not be|cannot be|not sent|not saved|not created|not updated|not deleted|did not complete|not able to|wasn't able to"},
	{common, "not implemented|internal error|unexpected error|unknown error|not successful|failed because|failed due to"},
	{common, "insufficient funds|rate limited|token expired|token has expired|session expired|session has expired"},
	{"SQL", "violates unique|violates foreign key|violates not-null|violates check|constraint failed|constraint violation|deadlock detected"},
	{"MongoDB and MySQL", "duplicate key|duplicate entry"},
	{"Agno", "not provided|not initialized|must be provided|authentication required"},
	{"Morph", "but failed to"},
})

// refusalOpenings are the same, at the start of the line.
var refusalOpenings = listOf([]saying{
	{common, "invalid|unsupported|unauthorized|forbidden|missing|incorrect|bad request|insufficient|unknown|did not|refused|refusing"},
	{common, "i can't|i cannot"},
	{common, "warning: could not|warning: couldn't|warning: failed to|warning: unable to|warning: cannot"},
	{"Agno", "please provide"},
})

// achievements show that a line tells of something that was done, whatever else it mentions.
var achievements = wordsOf("success|successful|successfully|succeeded|done|ok|created|added|saved|sent|posted|updated|wrote|written|" +
	"deleted|removed|resolved|closed|fixed|filled|logged|recorded|reported|marked|enabled|disabled|configured|completed|cleared")

// fallbacks show that a tool got by without what it complains of.
var fallbacks = wordsOf("creating it|creating a|creating new|creating one|skipped|skipping|ignored|ignoring|nothing to|instead of|" +
	"falling back|using default|using the default")

// placeholders stand for a result that the producer could not encode.
var placeholders = listOf([]saying{
	{"Google ADK", "<not serializable>"},
	{"JavaScript", "[object object]|[circular]|[unserializable"},
	{"Langfuse", "<not serializable object|<failed to serialize"},
	{"Agent Framework", "<non-serializable"},
	{"Strands", "<replaced>"},
})
