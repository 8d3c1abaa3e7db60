package assemble

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Call is one logical call. Exactly one of Tool and LLM is set; neither may be changed.
type Call struct {
	// Span is the call's own, or the one that tells of it when it has none.
	Span       *record.Record
	Start, End record.Time
	Result     record.Result
	Tool       *record.Tool
	LLM        *record.LLM

	// at is the innermost span of the call, and nil when it has none.
	at, lead, agent *node
}

// Name is the call's tool or model.
func (c *Call) Name() string {
	if c.LLM != nil {
		return c.LLM.Model
	}
	return cmp.Or(c.Tool.Action.Tool, "unnamed_tool")
}

// Failed reports whether this is a tool call that needs a resolution.
func (c *Call) Failed() bool { return c.Tool != nil && c.Result.Outcome.Failed() }

// sortCalls restores the order by end. Calls that tie keep their order.
func sortCalls(calls []Call) {
	slices.SortStableFunc(calls, func(a, b Call) int { return cmp.Compare(a.End, b.End) })
}

// adopt gives a tool call what another record knows of its action. The effect
// may change with it.
func (c *Call) adopt(action *record.Action) {
	tool := *c.Tool
	tool.Action = *action
	tool.Action.CallID = cmp.Or(c.Tool.Action.CallID, action.CallID)
	c.Tool = &tool
	c.weighTimeout()
}

// weighTimeout fits the outcome to the effect, when the two come from different
// spans: only a write may have happened after all.
func (c *Call) weighTimeout() {
	isWrite := c.Tool.Action.Effect == vocab.EffectWrite
	switch result := &c.Result; {
	case result.Basis == vocab.BasisDeclared || result.Basis == vocab.BasisFailedWhen:
	case result.Outcome == vocab.OutcomeUncertain && !isWrite:
		result.Outcome = vocab.OutcomeError
	case result.Outcome == vocab.OutcomeError && result.Cause == vocab.CauseTimeout && isWrite:
		result.Outcome = vocab.OutcomeUncertain
	}
}

// sameName allows for the prefix that a client puts before a server's tool, as
// in "mcp__files__write" or "files.write".
func sameName(a, b string) bool { return differByPrefix(a, b, "__", ".", "/", ":") }

func differByPrefix(a, b string, separators ...string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	prefix, found := strings.CutSuffix(a, b)
	return found && b != "" && (prefix == "" || slices.ContainsFunc(separators, func(s string) bool { return strings.HasSuffix(prefix, s) }))
}

func sameTool(a, b *record.Action) bool {
	return sameName(a.Tool, b.Tool) ||
		// Without its arguments, a wrapper does not say which tool is inside.
		a.Called == b.Called && a.Called != "" && (!a.Target.Source.Visible() || !b.Target.Source.Visible())
}

// bothVisible reports whether two targets can be told to be the same or not.
func bothVisible(a, b *record.Action) bool {
	return a.Target.Source.Visible() && b.Target.Source.Visible() && (a.Rules == b.Rules || a.Target.Digest == b.Target.Digest)
}
