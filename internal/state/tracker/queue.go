package tracker

import "time"

// dueQueue is a heap of a shard's traces, the next due first.
type dueQueue []queued

// queued repeats the trace's due time, so that comparing touches no trace.
type queued struct {
	due   time.Duration
	trace *trace
}

func (q dueQueue) Len() int           { return len(q) }
func (q dueQueue) Less(i, j int) bool { return q[i].due < q[j].due }

func (q dueQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].trace.position, q[j].trace.position = i, j
}

func (q *dueQueue) Push(item any) {
	tr := item.(*trace)
	tr.position, *q = len(*q), append(*q, queued{tr.due, tr})
}

func (q *dueQueue) Pop() any {
	last := len(*q) - 1
	tr := (*q)[last].trace
	(*q)[last], *q = queued{}, (*q)[:last]
	return tr
}
