package result

// These are the words in which tools report a failure that they do not raise.
// They are compared in lower case, leaving out quotations and what repeats an argument.

// openings mean a failure at the start of a result. So do "Error …", "… error:" and "… failed", which prose.go parses.
var openings = listOf([]saying{
	{common, "failed to|unable to|could not|couldn't|cannot|can't|can not|failure:|fatal:|exception:|exception in|exception while"},
	{common, "an error occurred|an error has occurred|an error occured|an exception occurred|an unexpected error|an unknown error"},
	{common, "there was an error|there was a problem|something went wrong|encountered an error|the following errors occurred"},
	{common, "sorry, i couldn't|sorry, i could not|sorry, i was unable|i was unable to|success: false|status: error|status: failed"},
	{"Agno", "exception occured|exception occurred|timeout after"},
	{"CrewAI", "i encountered an error"},
	{"LangChain GitHub tools", "you're attempting to commit|file content was not updated"},
	{"Python", "traceback (most recent call last)"},
})

// complaints mean a failure anywhere in a result of one short line.
var complaints = listOf([]saying{
	{common, "not found|does not exist|doesn't exist|no such file|no such table|no such column|permission denied|access denied"},
	{common, "timed out|rate limit exceeded|too many requests|quota exceeded|connection refused|service unavailable|internal server error"},
	{common, "not authenticated|not authorized|invalid api key|bad gateway|bad credentials|api key not set"},
	{"GitHub MCP server", "missing required"},
	{"JavaScript", "is not a function|is not an object|is not defined|is not iterable"},
	{"Pydantic", "validation error for|validation errors for"},
	{"Python", "errno|has no attribute"},
})

// refusals are complaints that could also be the answer to a question, so they count only from a tool that surely writes.
var refusals = listOf([]saying{
	{common, "already exists|is required|are required|not allowed|not permitted|not supported|not available|not configured|is locked"},
	{common, "is invalid|is not valid|not a valid|insufficient funds|insufficient permissions|was declined|was rejected|went wrong"},
	{common, "could not be|cannot be|was not sent|was not saved|was not created|was not updated|was not deleted|unsuccessful|did not complete"},
	{"Agno", "not provided|not initialized|must be provided|authentication required"},
	{"Morph", "but failed to"},
})

// refusalOpenings are the same, at the start of the line.
var refusalOpenings = listOf([]saying{
	{common, "invalid|unsupported|unauthorized|forbidden|missing|incorrect|bad request"},
	{"Agno", "please provide"},
})

// achievements show that a line tells of something that was done, whatever else it mentions.
var achievements = wordsOf("success|successful|successfully|succeeded|done|ok|created|creating|added|saved|sent|posted|updated|wrote|" +
	"written|deleted|removed|resolved|closed|fixed|logged|recorded|reported|marked|enabled|disabled|configured|completed|" +
	"skipped|skipping|ignored|ignoring|nothing to|instead of|falling back|using default|using the default")

// placeholders stand for a result that the producer could not encode.
var placeholders = listOf([]saying{
	{"Google ADK", "<not serializable>"},
	{"JavaScript", "[object object]|[circular]|[unserializable"},
	{"Langfuse", "<not serializable object|<failed to serialize"},
	{"Agent Framework", "<non-serializable"},
	{"Strands", "<replaced>"},
})
