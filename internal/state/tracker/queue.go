package tracker

import "time"

// dueQueue is a heap of a shard's parts, the next due first.
type dueQueue []queued

// queued repeats the part's due time, so that comparing touches no part.
type queued struct {
	due  time.Duration
	part *part
}

func (q dueQueue) Len() int           { return len(q) }
func (q dueQueue) Less(i, j int) bool { return q[i].due < q[j].due }

func (q dueQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].part.position, q[j].part.position = i, j
}

func (q *dueQueue) Push(item any) {
	p := item.(*part)
	p.position, *q = len(*q), append(*q, queued{p.due, p})
}

func (q *dueQueue) Pop() any {
	last := len(*q) - 1
	p := (*q)[last].part
	(*q)[last], *q = queued{}, (*q)[:last]
	return p
}
