package result

// exceptions are error types, without their package, that mean more than "it failed".
var exceptions = []exception{
	{".NET", "OperationCanceledException", cancelled},
	{".NET", "TaskCanceledException", cancelled},
	{"Agent Framework", "UserInputRequiredException", waiting},
	{"axios", "CanceledError", cancelled},
	{"axios", "ERR_CANCELED", cancelled},
	{"Genkit", "ToolInterruptError", waiting},
	{"Java", "CancellationException", cancelled},
	{"JavaScript", "AbortError", cancelled},
	{"JavaScript", "ABORT_ERR", cancelled},
	{"Kotlin", "JobCancellationException", cancelled},
	{"LangChain", "ToolInputParsingException", badArguments},
	{"LangGraph", "GraphInterrupt", waiting},
	{"LangGraph", "NodeInterrupt", waiting},
	{"LangGraph", "GraphDrained", waitingForEvent},
	{"LangGraph", "ParentCommand", controlFlow},
	{"LlamaIndex", "WaitingForEvent", waiting},
	{"MCP", "-32042", waiting},
	{"MCP", "UrlElicitationRequiredError", waiting},
	{"OpenAI SDK", "APIUserAbortError", cancelled},
	{"Pydantic AI", "ApprovalRequired", waiting},
	{"Pydantic AI", "CallDeferred", waitingForEvent},
	{"Pydantic AI", "RunCancelled", cancelled},
	{"Python", "CancelledError", cancelled},
	{"Python", "GeneratorExit", streamClosed},
	{"Vercel AI SDK", "AI_InvalidToolInputError", badArguments},
	{"Vercel AI SDK", "AI_InvalidToolArgumentsError", badArguments},
	{"Vercel Workflow", "WorkflowSuspension", waitingForEvent},
}

// aborts are the messages, less any full stop, with which runtimes report that the caller gave up.
var aborts = []abort{
	{of: ".NET", whole: "The operation was canceled"},
	{of: "Go", whole: "context canceled"},
	{of: "Go", suffix: ": context canceled"},
	{of: "gRPC", suffix: "desc = context canceled"},
	{of: "JavaScript", whole: "The operation was aborted"},
	{of: "JavaScript", whole: "This operation was aborted"},
	{of: "JavaScript", whole: "The user aborted a request"},
	{of: "JavaScript", whole: "signal is aborted without reason"},
	{of: "LangGraph", whole: "Abort", notFromCalls: true},
	{of: "LangGraph", whole: "Aborted", notFromCalls: true},
	{of: "OpenAI SDK", whole: "Request was aborted"},
}
