package result

// These sharpen the cause of a call that is known to have failed. They are in lower case, and match anywhere, even inside a word.

var (
	invalidTypes = listOf([]saying{
		{"gRPC", "invalidargument|invalid_argument"},
		{"Vercel AI SDK", "invalidtoolinput|invalidtoolarguments"},
		{"Zod", "zoderror"},
	})
	invalidPhrases = listOf([]saying{
		{common, "invalid args for|invalid arguments|invalid json input|invalid tool input"},
		{"LangChain", "did not match expected schema"},
		{"MCP", "-32602|input validation"},
		{"OpenAI Agents SDK", "parsing tool arguments"},
		{"Vercel AI SDK", "invalid input for tool"},
	})
	rateLimitWords = listOf([]saying{
		{common, "rate limit|rate-limit|rate_limit|ratelimit|throttl|too many requests"},
		{"gRPC", "resource_exhausted|resourceexhausted"},
	})
	timeoutTypes = wordsOf("timeout|timedout|timed_out|deadline")
	// timeoutWords leave out a bare "timeout", which is as likely to be the name of an argument or a file.
	timeoutWords = listOf([]saying{
		{common, "timed out|timeout after|timeout exceeded|timeout expired|timeout while|timeout waiting|timeout reached|timeout occurred"},
		{common, "timeout calling|timeout connecting|timeout during|due to timeout|timeouterror|timeoutexception"},
		{common, "command timeout|connection timeout|gateway timeout|gateway time-out|read timeout|request timeout|socket timeout|upstream timeout"},
		{"axios", "timeout of "},
		{"Go", "i/o timeout|deadline exceeded"},
		{"gRPC", "deadline_exceeded|deadlineexceeded"},
		{"Playwright", "ms exceeded"},
		{"POSIX", "etimedout"},
		{"Python", "timeoutexpired|readtimeout"},
	})
	// lostReplyWords say that the request may have arrived.
	lostReplyWords = listOf([]saying{
		{common, "connection reset|connection closed|connection lost|connection aborted|broken pipe"},
		{common, "no response received|no response from|no reply received|no reply from|reply lost|response lost"},
		{"curl", "empty reply from server"},
		{"Node.js", "econnreset|socket hang up|other side closed|write epipe"},
		{"Python", "connectionreset|server disconnected|remotedisconnected|remote end closed|brokenpipe"},
	})
)
