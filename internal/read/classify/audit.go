package classify

import (
	"context"
	"sync"
)

// Audit notes what use the rules were of, so that a user can find those that do nothing.
type Audit struct {
	mutex sync.Mutex
	uses  map[int]*RuleUse
}

// RuleUse is what became of one rule.
type RuleUse struct {
	// Applied is set once the rule was the first to match a call.
	Applied bool
	// ShadowedBy is the position of an earlier rule that took a call which this one matches too, if Shadowed.
	ShadowedBy int
	Shadowed   bool
	// SawArguments is set once it was applied to a call whose arguments could be read, and Found holds the paths of its target that one had.
	SawArguments bool
	Found        map[string]bool
}

type auditKey struct{}

// WithAudit returns a context in which classified calls are noted in the Audit.
func WithAudit(ctx context.Context) (context.Context, *Audit) {
	audit := &Audit{uses: map[int]*RuleUse{}}
	return context.WithValue(ctx, auditKey{}, audit), audit
}

// Use returns what became of the rule at a position. No call may be under way.
func (a *Audit) Use(position int) *RuleUse {
	if a.uses[position] == nil {
		a.uses[position] = &RuleUse{Found: map[string]bool{}}
	}
	return a.uses[position]
}

// noteUse notes the call whose arguments were read last.
func (w *Worker) noteUse(t *tool) {
	w.audit.mutex.Lock()
	defer w.audit.mutex.Unlock()
	use := w.audit.Use(t.rule.position)
	use.Applied, use.SawArguments = true, use.SawArguments || w.arguments.Whole() && w.arguments.Any()
	for _, path := range t.Paths {
		use.Found[path] = use.Found[path] || w.arguments.Has(path)
	}
	for i := t.rule.position + 1; i < len(w.classifier.rules); i++ {
		if w.classifier.rules[i].matches(w.service, t.name) {
			later := w.audit.Use(i)
			later.Shadowed, later.ShadowedBy = true, t.rule.position
		}
	}
}
