package result

// phrases are texts that programs put in a result, an answer or an error's message. They
// hold on every producer's spans, since they travel through any instrumentation. They match
// exactly: a real error taken for a denial or a pause would be a false all-clear.
var phrases = []phrase{
	{of: "Agent Framework", prefix: "Error: Tool call invocation was rejected by user.", means: denied},
	{of: "Agent Framework", prefix: "Tool call invocation rejected.", means: denied},
	{of: "Agent Framework", prefix: "Error: Argument parsing failed.", means: badArguments},

	{of: "Agno", prefix: "Function call was rejected by the user", means: denied},
	{of: "Agno", prefix: "Tool call limit reached. Tool call ", means: denied},
	{of: "Agno", prefix: "Error while decoding function arguments", means: badArguments},

	{of: "Claude Code", prefix: "Error: result (", holds: "exceeds maximum allowed tokens. Output has been saved to", means: harmless},
	{of: "Claude Code", prefix: "File content (", holds: "exceeds maximum allowed", means: failed},
	{of: "Claude Code", prefix: "Claude requested permissions to ", holds: "but you haven't granted it yet", means: denied},
	{of: "Claude Code", prefix: "PreToolUse:", holds: " hook error: ", means: denied},
	{of: "Claude Code", prefix: "Permission to use ", holds: " has been denied", means: denied},
	{of: "Claude Code", prefix: "<tool_use_error>File is in a directory that is denied by your permission settings", means: denied},
	{of: "Claude Code", prefix: "<tool_use_error>InputValidationError", means: badArguments},
	{of: "Claude Code", prefix: "<tool_use_error>", means: failed},
	{of: "Claude Code", prefix: "The user doesn't want to proceed with this tool use", means: denied},

	{of: "Codex", prefix: "patch rejected", means: denied},
	{of: "Codex", prefix: "exec command rejected by user", means: denied},
	{of: "Codex", prefix: "failed to parse function arguments", means: badArguments},

	{of: "CrewAI", prefix: "Tool execution blocked by hook. Tool: ", means: denied},

	{of: "Gemini CLI", prefix: "Tool execution denied by policy", means: denied},
	{of: "Gemini CLI", prefix: "Tool execution for ", holds: " denied by policy", means: denied},

	{of: "Google ADK", prefix: "This tool call requires confirmation", means: waiting},
	{of: "Google ADK", prefix: "This tool call is rejected.", means: denied},
	{of: "Google ADK", suffix: "it is IMPORTANT for you to provide all the mandatory parameters.", means: badArguments},

	{of: "LangChain", prefix: "User rejected the tool call for", means: denied},
	{of: "LangChain", prefix: "Error: Received tool input did not match expected schema", means: badArguments},
	{of: "LangChain", prefix: "Error invoking tool '", means: badArguments},
	{of: "LangChain", prefix: "Error executing tool", means: failed},
	{of: "LangChain", prefix: "Tool call limit exceeded. Do not ", means: denied},
	{of: "LangChain", prefix: "Tool '", holds: "' failed after ", means: failed},
	{of: "LangGraph", prefix: "Error: ", suffix: "Please fix your mistakes.", means: failed},
	{of: "LangGraph", prefix: "Command(graph=", means: controlFlow},

	{of: "Mastra", prefix: "Tool call was not approved by the user", means: denied},
	{of: "Mastra", prefix: "Tool input validation failed", means: badArguments},
	{of: "Mastra", suffix: "Please provide valid JSON arguments.", means: badArguments},

	{of: "MCP", prefix: "MCP error -32602", means: badArguments},
	{of: "MCP", prefix: "MCP error -32042", means: waiting},
	{of: "MCP", prefix: "MCP error -", means: failed},
	{of: "MCP", prefix: "Error calling tool", means: failed},

	{of: "OpenAI Agents SDK", prefix: "Tool '", holds: "' timed out after ", means: timedOut},
	{of: "OpenAI Agents SDK", prefix: "Tool execution was not approved", means: denied},
	{of: "OpenAI Agents SDK", prefix: "An error occurred while parsing tool arguments", means: badArguments},
	{of: "OpenAI Agents SDK", prefix: "An error occurred while running the tool", means: failed},

	{of: "opencode", prefix: "The user rejected permission to use this specific tool call", means: denied},
	{of: "opencode", prefix: "The user has specified a rule which prevents you from using", means: denied},
	{of: "opencode", prefix: "The ", holds: " tool was called with invalid arguments", means: badArguments},

	{of: "Playwright MCP", prefix: "### Error\n", means: failed},

	{of: "Pydantic AI", prefix: "The tool call was denied.", means: denied},
	{of: "Pydantic AI", prefix: "Unknown tool name: ", means: badArguments},
	{of: "Pydantic AI", suffix: "Fix the errors and try again.", means: failed},

	{of: "Spring AI", prefix: "Exception occurred in tool: ", means: failed},

	{of: "Strands", prefix: "Tool cancelled by hook", means: denied},
	{of: "Strands", prefix: "tool cancelled by user", means: denied},
	{of: "Strands", prefix: "Interrupt raised: ", means: waiting},
	{of: "Strands", prefix: "Unknown tool: ", means: badArguments},

	{of: "Vercel AI SDK", prefix: "AI_InvalidToolInputError", means: badArguments},
	{of: "Vercel AI SDK", prefix: "Invalid input for tool ", means: badArguments},
	{of: "Vercel AI SDK", prefix: "AI_NoSuchToolError", means: badArguments},
	{of: "Vercel AI SDK", prefix: "Model tried to call unavailable tool", means: badArguments},
}
