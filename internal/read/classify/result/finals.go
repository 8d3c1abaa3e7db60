package result

// finalTools end a run, or its turn, by design. A row has globs for a name's words, in lower case and joined by "_".
var finalTools = []saying{
	{common, "submit|finish|done|answer|respond|stop|end|complete|finalize|*final_answer|*final_response|*final_output|*final_report"},
	{common, "submit_answer|submit_result|submit_solution|submit_response|provide_answer|return_result|submit_patch"},
	{common, "task_complete|task_completed|task_done|finish_task|end_task|mark_task_complete|finish_conversation|structured_response"},
	{common, "ask_user*|ask_human|message_user|respond_to_user|reply_to_user|end_conversation|end_turn|escalate*|hand_off*|handoff*"},
	{"Claude Code", "structured_output|exit_plan_mode"},
	{"Cline", "attempt_completion|ask_followup_question"},
	{"Gemini CLI", "complete_task"},
	{"Google ADK", "exit_loop|set_model_response"},
	{"LiveKit", "end_call"},
	{"OpenAI Agents SDK", "transfer_to_*|transfer_back_to_*"},
	{"OpenManus", "terminate"},
	{"Pydantic AI", "final_result*"},
}

// finalCommands end a run when a command line has one of them in it.
var finalCommands = []saying{
	{"mini-swe-agent", "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT"},
}
