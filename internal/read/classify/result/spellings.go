package result

// These are the ways in which shell tools tell how a command ended. They are in lower case, and match in any.

// exitSpellings come before an exit code, on the first or the last line.
var exitSpellings = listOf([]saying{
	{common, "exit code|exit_code|exitcode|exit status|return code|return_code"},
	{common, "command exited with|command completed with|process finished with|process completed with|the command exited with"},
	{"Codex", "process exited with"},
	{"Copilot CLI", "exited with|completed with"},
	{"Deep Agents", "command failed with|command succeeded with"},
	{"mini-swe-agent", "returncode"},
	{"OpenHands", "command finished with|the command completed with"},
})

// exitFillers may stand between a spelling and the number.
var exitFillers = wordsOf("non-zero|exit|return|status|code")

// headers start the lines above the exit code, and footers those below it.
var (
	headers = listOf([]saying{
		{"Codex", "chunk id:|wall time:"},
	})
	footers = listOf([]saying{
		{"Deep Agents", "[output was truncated"},
		{"Gemini CLI", "process group pgid:|background pids:|signal:|</untrusted_context"},
		{"OpenHands", "[current working directory|[python interpreter"},
	})
)

// shellErrors open a result, perhaps after "Error:", when the tool could not run the command.
var shellErrors = listOf([]saying{
	{common, "error executing command|error running command|error running shell|failed to execute command|failed to run command"},
	{common, "command failed|command not allowed|command is not allowed|command blocked|command rejected|command execution failed"},
	{common, "no command|missing command|empty command|command not found|invalid command|could not parse shell command|tool execution failed"},
	{"Node.js", "spawn "},
})

// timeoutRemarks open the result of a command that was stopped for taking too long.
var timeoutRemarks = listOf([]saying{
	{common, "command timed out|request timed out|tool call timed out|tool execution timed out|the command timed out"},
	{"Anthropic's bash tool", "timed out: bash has not returned"},
	{"Gemini CLI", "command was automatically cancelled"},
})

// runningRemarks open the result of one that has not ended.
var runningRemarks = listOf([]saying{
	{common, "background shell started|command is running|command is still running|command started in|command still running"},
	{common, "process is still running|process still running|running in background|running in the background|still running"},
	{common, "the command is still running"},
	{"Claude Code", "command running"},
	{"Codex", "process running"},
	{"Desktop Commander", "process started with"},
	{"Gemini CLI", "command moved to background|command was cancelled by"},
})

// remarks say the same in the middle of a sentence, near either end of the result. They match exactly.
var remarks = []remark{
	{of: "Claude Code", opens: "Command ", holds: "was moved to the background"},
	{of: "mini-swe-agent", opens: "The last command <command>", holds: "</command> timed out and has been killed", timedOut: true},
	{of: "opencode", holds: "bash tool terminated command after exceeding timeout", timedOut: true},
	{of: "OpenHands", holds: "\n[The command timed out after", timedOut: true},
	{of: "OpenHands", holds: "[The command has no new output after"},
	{of: "SWE-agent", opens: "The command '", holds: "' was cancelled because it took more than", timedOut: true},
}
