package codec

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Record codes a record, but for its trace id and arrival, which its holder knows.
// A reader needs a zero record.
func (c *Coder) Record(r *record.Record) {
	c.Fixed(r.ID[:])
	c.Fixed(r.Parent[:])
	Word(c, &r.Start)
	duration := r.End - r.Start
	Number(c, &duration)
	r.End = r.Start + duration
	Number(c, &r.Kind)
	Number(c, &r.Flags)

	var (
		hasRare    = r.TraceState != "" || r.Copied != "" || r.RunID != "" || len(r.Answers) > 0
		hasSignals = r.Interaction != record.Interaction{} || r.Progress != record.Progress{}
		hasVersion = r.Version != ""
		hasRole    = r.Role != record.RoleNone
		hasTotal   = r.Kind == record.KindAgent && r.LLM.Usage.UsedTokens()
		hasCaller  = !r.Caller.IsZero()
		hasTurn    = r.Turn != record.Turn{}
		hasMarks   = r.Loss != vocab.LossNone || r.Answered != vocab.VerdictNone
		// Version 1 had a bit for this one loss.
		rebalanced bool
	)
	c.Flags(&hasRare, &hasSignals, &r.Server, &r.Resumes, &rebalanced, &hasVersion, &r.InSession, &hasCaller, &r.StepLimit, &r.Stripped,
		&r.Logged, &hasTurn, &hasRole, &hasTotal, &r.Remnant, &hasMarks)
	if rebalanced {
		r.Loss = vocab.LossRebalance
	}
	if hasMarks {
		Enum(c, &r.Loss)
		Enum(c, &r.Answered)
	}
	Text(c, &r.Resource)
	Text(c, &r.Service)
	Text(c, &r.Dialect)
	Text(c, &r.Conversation)
	Text(c, &r.Agent)
	c.result(&r.Result)
	if hasRare {
		Text(c, &r.TraceState)
		Text(c, &r.Copied)
		Text(c, &r.RunID)
		for i := range List(c, &r.Answers) {
			c.answer(&r.Answers[i])
		}
	}
	if hasVersion {
		Text(c, &r.Version)
	}
	if hasCaller {
		c.Fixed(r.Caller[:])
	}
	if hasTurn {
		Number(c, &r.Turn.ID)
		Number(c, &r.Turn.Part)
		c.Flags(&r.Turn.Aside)
	}
	if hasRole {
		Number(c, &r.Role)
	}
	if hasTotal {
		c.llm(&r.LLM)
	}
	if hasSignals {
		c.signals(&r.Interaction, &r.Progress)
	}
	switch r.Kind {
	case record.KindTool, record.KindToolPart, record.KindIgnoredTool, record.KindToolNote:
		c.tool(&r.Tool)
	case record.KindLLM, record.KindStep, record.KindLLMNote:
		c.llm(&r.LLM)
	default:
	}
}

func (c *Coder) result(r *record.Result) {
	hasDetail := r.Cause != "" || r.ExitCode != 0 || r.Message != ""
	hasKind := r.Category != "" || r.HTTPStatus != 0 || r.ErrorType != ""
	hasOutput := r.Output != record.OutputNone
	c.Flags(&hasDetail, &r.ShowsError, &r.ForEvent, &hasKind, &r.StreamClosed, &hasOutput)
	Enum(c, &r.Outcome)
	Enum(c, &r.Basis)
	if hasDetail {
		Enum(c, &r.Cause)
		Number(c, &r.ExitCode)
		Text(c, &r.Message)
	}
	if hasKind {
		Enum(c, &r.Category)
		Number(c, &r.HTTPStatus)
		Text(c, &r.ErrorType)
	}
	if hasOutput {
		Number(c, &r.Output)
	}
}

func (c *Coder) answer(a *record.Answer) {
	Number(c, &a.CallID)
	Text(c, &a.Called)
	Enum(c, &a.Outcome)
	Enum(c, &a.Cause)
	Text(c, &a.Message)
	hasMore := a.Sight != record.SightRead || a.Result != record.Result{Outcome: a.Outcome, Cause: a.Cause, Message: a.Message}
	isListed := a.Listed != 0
	c.Flags(&a.InInput, &a.Reads, &a.Unfinished, &hasMore, &a.Final, &isListed)
	if isListed {
		Word(c, &a.Listed)
	}
	if hasMore {
		c.result(&a.Result)
		Number(c, &a.Sight)
	}
}

func (c *Coder) signals(interaction *record.Interaction, progress *record.Progress) {
	Number(c, &interaction.ID)
	Enum(c, &interaction.State)
	Number(c, &interaction.ModifiedFields)
	Number(c, &progress.Completed)
	Number(c, &progress.Total)
	c.Flags(&progress.HasCompleted, &progress.HasTotal)
}

func (c *Coder) tool(t *record.Tool) {
	unseen := t.Sight != record.SightRead || t.ResultSwitch != ""
	hasJob := t.Job != 0
	c.Flags(&t.Replay, &t.Tolerated, &t.Unfinished, &unseen, &t.AwaitsLog, &hasJob)
	if hasJob {
		Word(c, &t.Job)
	}
	if unseen {
		Number(c, &t.Sight)
		Text(c, &t.ResultSwitch)
	}
	Number(c, &t.Nested)
	c.action(&t.Action)
}

func (c *Coder) llm(l *record.LLM) {
	Text(c, &l.Model)
	hasSaid, retried, hasID := l.Said != record.SaidUnrecorded, l.Retries > 0, l.ResponseID != 0
	c.Flags(&l.WantsTools, &l.Usage.HasCost, &hasSaid, &retried, &hasID)
	if retried {
		Number(c, &l.Retries)
	}
	if hasSaid {
		Number(c, &l.Said)
	}
	if hasID {
		Word(c, &l.ResponseID)
	}
	Number(c, &l.Usage.Input)
	Number(c, &l.Usage.Output)
	Number(c, &l.Usage.CacheRead)
	Number(c, &l.Usage.CacheWrite)
	if l.Usage.HasCost {
		c.Float(&l.Usage.Cost)
	}
	for i := range List(c, &l.Requests) {
		c.Flags(&l.Requests[i].Broken)
		c.action(&l.Requests[i].Action)
	}
}

func (c *Coder) action(a *record.Action) {
	wrapped, hasCallID, hasFiles := a.Tool != a.Called, a.CallID != 0, len(a.Files) > 0
	hasRules := a.Rules != 0
	c.Flags(&wrapped, &hasCallID, &a.Rehearsal, &a.Explores, &a.EffectByRule, &a.Once, &hasFiles, &a.EffectAssumed, &a.Final, &hasRules)
	if hasRules {
		Number(c, &a.Rules)
	}
	Text(c, &a.Called)
	if wrapped {
		Text(c, &a.Tool)
	} else {
		a.Tool = a.Called
	}
	if hasCallID {
		Word(c, &a.CallID)
	}
	Enum(c, &a.Effect)
	Word(c, &a.Group)
	Word(c, &a.Identity)
	Text(c, &a.Rule)
	Enum(c, &a.Target.Source)
	if a.Target.Source.Visible() {
		c.Fixed(a.Target.Digest[:])
		Text(c, &a.Target.Excerpt)
	}
	if hasFiles {
		for i := range List(c, &a.Files) {
			c.Fixed(a.Files[i][:])
		}
	}
	for i := range List(c, &a.Arguments) {
		argument := &a.Arguments[i]
		Text(c, &argument.Name)
		Number(c, &argument.Value)
		hasGist := argument.Gist != 0
		c.Flags(&argument.NamesTarget, &argument.Qualifies, &argument.Refused, &hasGist, &argument.Handle, &argument.Batch)
		if hasGist {
			Number(c, &argument.Gist)
		}
	}
	for i := range List(c, &a.Checks) {
		c.check(&a.Checks[i])
	}
}

func (c *Coder) check(check *record.Check) {
	hasScope := len(check.Narrowing) > 0 || len(check.Enclosing) > 0
	hasGoal := check.Goal != record.GoalAny
	Word(c, &check.Name)
	c.Flags(&check.Masked, &check.Blameless, &check.DefaultOperands, &hasScope, &hasGoal)
	if hasGoal {
		Number(c, &check.Goal)
	}
	c.hashes(&check.Operands)
	if hasScope {
		c.hashes(&check.Narrowing)
		c.hashes(&check.Enclosing)
	}
}

func (c *Coder) hashes(list *[]record.Hash) {
	for i := range List(c, list) {
		Word(c, &(*list)[i])
	}
}
