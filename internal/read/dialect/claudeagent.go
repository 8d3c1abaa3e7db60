package dialect

import "github.com/runfailure/runfailure/internal/model/record"

// The Claude Agent SDK, as OpenInference records it. The model is called in another process,
// so the span of a query has its usage and its last reply.
func init() {
	register(dialect{
		name:       "claude-agent-sdk",
		precedence: precedenceFramework,
		scopes:     []string{"openinference.instrumentation.claude_agent_sdk"},
		read:       readClaudeAgent,
	})
}

func readClaudeAgent(s *span) {
	if s.claim(openInferenceKind(s)) != record.KindAgent {
		return
	}
	// A subagent is named after the tool that started it, which is no name for the run.
	if s.has(inferenceAgent...) {
		s.forget(inferenceAgent...)
		return
	}
	// Both come with the query's last message.
	if !s.has(inferenceOutput, inferencePrompt) {
		s.Role = record.RoleUnreturned
		return
	}
	s.Role = record.RoleSpeaker
	s.readInferenceUsage()
}
