package wire

import "github.com/runfailure/runfailure/internal/model/report"

// reportFields names the attributes of a verdict span.
func reportFields(m *mapping, r *report.Report) {
	const p = Prefix
	text(m, p+"verdict", &r.Verdict)
	text(m, p+"reason", &r.Reason)
	m.str(p+"summary", &r.Summary, always)
	m.str(p+"hint", &r.Hint, ifSet)
	m.boolean(p+"silent", &r.Silent, always)
	text(m, p+"closed_by", &r.ClosedBy)
	m.integer(p+"revision", &r.Revision, always)
	m.strs(p+"supersedes", &r.Supersedes)
	m.str(p+"tenant", &r.Tenant, ifSet)
	text(m, p+"coverage", &r.Coverage)

	m.str(p+"run.id", &r.Run.ID, always)
	text(m, p+"run.trace_id", &r.Run.TraceID)
	m.str(p+"run.conversation_id", &r.Run.ConversationID, ifSet)
	m.str(p+"run.agent", &r.Run.Agent, ifSet)
	m.str(p+"run.service", &r.Run.Service, ifSet)
	m.str(p+"run.dialect", &r.Run.Dialect, ifSet)
	m.integer(p+"run.agents", &r.Run.Agents, always)
	m.instant(p+"run.start", &r.Run.Start)
	m.number(p+"run.duration", &r.Run.Duration)
	m.optionalNumber(p+"run.progress", &r.Run.Progress)
	text(m, p+"run.error", &r.Run.Error)
	m.str(p+"run.error_message", &r.Run.ErrorMessage, ifSet)

	m.integer(p+"llm.calls", &r.LLM.Calls, always)
	m.integer(p+"llm.ok", &r.LLM.OK, always)
	m.integer(p+"llm.warning", &r.LLM.Warning, always)
	m.integer(p+"llm.error", &r.LLM.Error, always)
	m.integer(p+"llm.cancelled", &r.LLM.Cancelled, always)
	text(m, p+"llm.last_error", &r.LLM.LastError)
	text(m, p+"llm.last_error_cause", &r.LLM.LastErrorCause)
	m.str(p+"llm.last_error_model", &r.LLM.LastErrorModel, ifSet)
	m.str(p+"llm.last_error_message", &r.LLM.LastErrorMessage, ifSet)

	m.integer(p+"tool.calls", &r.Tool.Calls, always)
	m.integer(p+"tool.ok", &r.Tool.OK, always)
	m.integer(p+"tool.error", &r.Tool.Error, always)
	m.integer(p+"tool.uncertain", &r.Tool.Uncertain, always)
	m.integer(p+"tool.waiting", &r.Tool.Waiting, always)
	m.integer(p+"tool.denied", &r.Tool.Denied, always)
	m.integer(p+"tool.cancelled", &r.Tool.Cancelled, always)
	m.integer(p+"tool.unrecorded", &r.Tool.Unrecorded, always)
	m.integer(p+"tool.writes", &r.Tool.Writes, always)
	m.integer(p+"tool.duplicates", &r.Tool.Duplicates, always)
	m.integer(p+"tool.possible_duplicates", &r.Tool.PossibleDuplicates, always)
	m.integer(p+"tool.nested", &r.Tool.Nested, always)
	text(m, p+"tool.last_error", &r.Tool.LastError)
	m.strs(p+"writes.tools", &r.Writes.Tools)
	m.integers(p+"writes.counts", &r.Writes.Counts)

	m.integer(p+"failures.total", &r.Failures.Total, always)
	m.integer(p+"failures.redone", &r.Failures.Redone, always)
	m.integer(p+"failures.tolerated", &r.Failures.Tolerated, always)
	m.integer(p+"failures.unverified", &r.Failures.Unverified, always)
	m.integer(p+"failures.unresolved", &r.Failures.Unresolved, always)
	m.boolean(p+"failures.truncated", &r.Failures.Truncated, always)
	m.strs(p+"failures.tools", &r.Failures.Tools)
	m.strs(p+"failures.unresolved_tools", &r.Failures.UnresolvedTools)

	m.integer(p+"interactions.requested", &r.Interactions.Requested, always)
	m.integer(p+"interactions.open", &r.Interactions.Open, always)
	m.integer(p+"interactions.approved", &r.Interactions.Approved, always)
	m.integer(p+"interactions.modified", &r.Interactions.Modified, always)
	m.integer(p+"interactions.denied", &r.Interactions.Denied, always)
	m.integer(p+"interactions.modified_fields", &r.Interactions.ModifiedFields, always)

	m.integer(p+"tokens.input", &r.Tokens.Input, always)
	m.integer(p+"tokens.output", &r.Tokens.Output, always)
	m.integer(p+"tokens.cache_read", &r.Tokens.CacheRead, always)
	m.integer(p+"tokens.cache_write", &r.Tokens.CacheWrite, always)
	m.optionalNumber(p+"cost", &r.Cost)
	m.boolean(p+"trajectory.truncated", &r.Trajectory.Truncated, ifSet)
}

// failureFields names the attributes of an evidence event.
func failureFields(m *mapping, f *report.Failure) {
	const p = eventFailure + "."
	m.str(p+"tool", &f.Tool, always)
	text(m, p+"resolution", &f.Resolution)
	text(m, p+"outcome", &f.Outcome)
	text(m, p+"cause", &f.Cause)
	m.integer(p+"exit_code", &f.ExitCode, ifSet)
	text(m, p+"span_id", &f.SpanID)
	text(m, p+"trace_id", &f.TraceID)
	text(m, p+"redone_by", &f.RedoneBy)
	m.strs(p+"changed_arguments", &f.ChangedArguments)
	m.boolean(p+"possible_duplicate", &f.PossibleDuplicate, ifSet)
	m.str(p+"rule", &f.Rule, ifSet)
	m.str(p+"target", &f.Target, ifSet)
	m.str(p+"message", &f.Message, ifSet)
}

// callFields names the attributes of a trajectory event.
func callFields(m *mapping, c *report.Call) {
	const p = eventCall + "."
	text(m, p+"span_id", &c.SpanID)
	text(m, p+"kind", &c.Kind)
	m.str(p+"name", &c.Name, always)
	m.number(p+"offset", &c.Offset)
	m.number(p+"duration", &c.Duration)
	text(m, p+"outcome", &c.Outcome)
	text(m, p+"cause", &c.Cause)
	m.integer(p+"exit_code", &c.ExitCode, ifSet)
	text(m, p+"effect", &c.Effect)
	text(m, p+"resolution", &c.Resolution)
	text(m, p+"redone_by", &c.RedoneBy)
	m.str(p+"dialect", &c.Dialect, ifSet)
	text(m, p+"basis", &c.Basis)
	text(m, p+"target_source", &c.TargetSource)
	m.strs(p+"target_arguments", &c.TargetArguments)
	m.boolean(p+"explores", &c.Explores, ifSet)
	m.str(p+"rule", &c.Rule, ifSet)
	m.boolean(p+"effect_by_rule", &c.EffectByRule, ifSet)
	m.str(p+"target", &c.Target, ifSet)
	m.str(p+"message", &c.Message, ifSet)
}
