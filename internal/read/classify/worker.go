package classify

import (
	"context"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/classify/result"
	"github.com/runfailure/runfailure/internal/read/classify/shell"
	"github.com/runfailure/runfailure/internal/read/classify/target"
	"github.com/runfailure/runfailure/internal/read/classify/toolname"
	"github.com/runfailure/runfailure/internal/read/expr"
	"github.com/runfailure/runfailure/internal/read/label"
)

// Names are a model's invention, so a Worker remembers only this many, and reads only this much of each.
const (
	maxKnownTools = 256
	maxToolName   = 256
)

// Worker classifies one span at a time, in memory that it reuses. It is not safe for concurrent use.
type Worker struct {
	classifier *Classifier
	tools      map[toolKey]*tool
	// service is the current span's, if rules ask for it, and audit that of its context, if any.
	service string
	audit   *Audit

	// recent is nil until a reply asks for a tool.
	recent *[recentRequests]remembered

	arguments target.Arguments
	results   result.Reader
	shell     shell.Reader

	// These back the slices of the current span's record.
	hashes   []record.Argument
	requests []record.Request
	answers  []record.Answer
	// exitEcho is the shell.Line.ExitEcho of the call being read.
	exitEcho string
}

// NewWorker returns a Worker.
func (c *Classifier) NewWorker() *Worker {
	return &Worker{classifier: c, tools: map[toolKey]*tool{}, shell: shell.Reader{Custom: c.checkCommands, All: c.shellAll}}
}

// Release lets go of the last span, so that an idle Worker does not keep its payloads alive.
func (w *Worker) Release() { w.arguments.Release() }

// enter notes what the rules need to know about where a span came from.
func (w *Worker) enter(ctx context.Context, span expr.Span) {
	if len(w.classifier.rules) == 0 {
		return
	}
	w.audit, _ = ctx.Value(auditKey{}).(*Audit)
	if w.classifier.byService {
		w.service = label.Service(span.Resource.Resource())
	}
}

type toolKey struct{ service, name string }

// tool is all that follows from a tool's name.
type tool struct {
	target.Tool
	name, shown string
	rule        *rule
	excerpts    bool
	final       bool
	// ownGroup is the group of this tool alone, and ruleGroup the user's, if any.
	ownGroup, ruleGroup record.Hash
	// databaseGroup is that of the tools that run statements on the same database.
	databaseGroup record.Hash
}

func (w *Worker) tool(name string) *tool {
	name = name[:min(len(name), maxToolName)]
	if known := w.tools[toolKey{w.service, name}]; known != nil {
		return known
	}
	name = strings.Clone(name)
	trimmed := strings.TrimSpace(name)
	t := &tool{name: trimmed, shown: label.Identifier(name), rule: w.classifier.ruleFor(w.service, trimmed), excerpts: w.classifier.excerpts}
	t.Tool = target.Tool{Traits: toolname.Read(trimmed), Paths: t.rule.Target}
	if trimmed != "" {
		t.final = result.IsFinalTool(t.Traits.Words) || w.classifier.isFinal(trimmed)
		t.ownGroup, t.databaseGroup = label.Hash("tool "+trimmed), label.Hash("tool "+toolname.Database(trimmed))
	}
	if t.rule.Group != "" {
		t.ruleGroup = label.Hash("group " + t.rule.Group)
	}
	if t.rule.Excerpts != nil {
		t.excerpts = *t.rule.Excerpts
	}
	if len(w.tools) >= maxKnownTools {
		clear(w.tools)
	}
	w.tools[toolKey{strings.Clone(w.service), name}] = t
	return t
}
