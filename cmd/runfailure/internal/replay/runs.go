package replay

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/wire"
)

// conversationKey matches the frameworks' names for a conversation id, such as
// gen_ai.conversation.id, session.id and langsmith.metadata.thread_id. It
// leaves out thread.id, which is a thread of the operating system.
var conversationKey = regexp.MustCompile(`(?i)((conversation|session)[._]?id|thread_?id|trace\.session)$`)

// runs finds the traces that may belong together: those that share an id or are
// linked. They move in time by the same amount, so that their order holds.
type runs struct {
	idAttributes []string
	byTrace      map[pcommon.TraceID]*group
	// strays holds the log records that name neither a trace nor an id.
	strays *group
	// byID holds the values of id attributes, and the ids of linked traces.
	byID map[string]*group
}

// group is a node of a union-find forest. Only a root's times are kept up.
type group struct {
	parent *group
	// start is that of the first span, and firstLog stands in for it where there is none.
	start, firstLog pcommon.Timestamp
}

const never pcommon.Timestamp = math.MaxUint64

func newGroup() *group { return &group{start: never, firstLog: never} }

func newRuns(idAttributes []string) *runs {
	return &runs{idAttributes, map[pcommon.TraceID]*group{}, newGroup(), map[string]*group{}}
}

func (r *runs) observe(traces ptrace.Traces) {
	for _, resource := range traces.ResourceSpans().All() {
		for span := range spansOf(resource) {
			trace, ok := r.byTrace[span.TraceID()]
			if !ok {
				trace = newGroup()
				r.byTrace[span.TraceID()] = trace
				r.join(trace, span.TraceID().String())
			}
			if root := trace.root(); span.StartTimestamp() != 0 {
				root.start = min(root.start, span.StartTimestamp())
			}
			for _, attrs := range []pcommon.Map{resource.Resource().Attributes(), span.Attributes()} {
				for id := range r.ids(attrs) {
					r.join(trace, id.AsString())
				}
			}
			for _, link := range span.Links().All() {
				r.join(trace, link.TraceID().String())
			}
		}
	}
}

func (r *runs) observeLogs(logs plog.Logs) {
	for _, resource := range logs.ResourceLogs().All() {
		for record := range recordsOf(resource) {
			root := r.ofRecord(resource, record)
			if at := cmp.Or(record.Timestamp(), record.ObservedTimestamp()); at != 0 {
				root.firstLog = min(root.firstLog, at)
			}
		}
	}
}

// ofRecord joins what a log record names, and returns the root of that group.
func (r *runs) ofRecord(resource plog.ResourceLogs, record plog.LogRecord) *group {
	var names []string
	if !record.TraceID().IsEmpty() {
		names = append(names, record.TraceID().String())
	}
	for _, attrs := range []pcommon.Map{resource.Resource().Attributes(), record.Attributes()} {
		for id := range r.ids(attrs) {
			names = append(names, id.AsString())
		}
	}
	if len(names) == 0 {
		return r.strays
	}
	own := cmp.Or(r.byID[names[0]], newGroup())
	for _, name := range names {
		r.join(own, name)
	}
	return own.root()
}

// ids yields the values that name a run or a conversation.
func (r *runs) ids(attrs pcommon.Map) iter.Seq[pcommon.Value] {
	return func(yield func(pcommon.Value) bool) {
		for key, value := range attrs.All() {
			isID := key == wire.AttrRunID || slices.Contains(r.idAttributes, key) || conversationKey.MatchString(key)
			if isID && value.AsString() != "" && !yield(value) {
				return
			}
		}
	}
}

func (r *runs) join(trace *group, id string) {
	other, ok := r.byID[id]
	if !ok {
		r.byID[id] = trace
		return
	}
	if a, b := trace.root(), other.root(); a != b {
		a.parent, b.start, b.firstLog = b, min(a.start, b.start), min(a.firstLog, b.firstLog)
	}
}

func (g *group) root() *group {
	for g.parent != nil {
		if grandparent := g.parent.parent; grandparent != nil {
			g.parent = grandparent
		}
		g = g.parent
	}
	return g
}

func spansOf(resource ptrace.ResourceSpans) iter.Seq[ptrace.Span] {
	return func(yield func(ptrace.Span) bool) {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if !yield(span) {
					return
				}
			}
		}
	}
}

func recordsOf(resource plog.ResourceLogs) iter.Seq[plog.LogRecord] {
	return func(yield func(plog.LogRecord) bool) {
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				if !yield(record) {
					return
				}
			}
		}
	}
}
