package result

// These are the whole values, in any case, with which a member of a result says how a call went.

var (
	// failedStatuses mean a failure from a tool that does not only read.
	failedStatuses = listOf([]saying{
		{common, "error|errored|failed|failure|fail|invalid|not_found|unauthorized|forbidden|permission_denied|bad_request"},
		{"gRPC", "invalid_argument|unauthenticated|failed_precondition"},
		{"Google Maps", "invalid_request|request_denied|unknown_error"},
	})
	// refusedStatuses could also be the state of a thing, so they count only alone or with a reason.
	refusedStatuses = wordsOf("aborted|denied|declined|refused|blocked|conflict|unsuccessful|rate_limited|throttled")
	// failedEndings close a status of several words, such as validation_error, and count as refusedStatuses do.
	failedEndings   = wordsOf("error|failed|failure|denied|exceeded")
	successStatuses = wordsOf("ok|success|successful|succeeded|completed|done")
	// noErrors are what tools put in a member for errors when there is none.
	noErrors = wordsOf("0|none|null|nil|false|n/a|no error|no errors|no_error")
)

// statusLines open a result that starts with the status of an HTTP response.
var statusLines = listOf([]saying{
	{common, "http/1.1|http/2|http status|http|status_code|response status"},
	{"Python requests", "<response ["},
	{"HTTPX", "client error '|server error '"},
	{"Strands", "status code"},
	{common, "status"},
})

// beforeStatus are the words after which a number in an error's message is an HTTP status.
var beforeStatus = []string{"http", "http/1.1", "http/2", "status", "code", "error", "exception", "returned", "response", "responded with"}

// answeredWith and then any of statusFillers come before the status in a line that tells of a response.
var (
	answeredWith  = wordsOf("returned|responded with|error response|received status|got status")
	statusFillers = wordsOf("a|an|http|status|code|error")
)
