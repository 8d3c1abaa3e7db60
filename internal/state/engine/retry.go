package engine

import "time"

const (
	firstRetry = 250 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// retry spaces out attempts at something that fails. The zero value is due.
type retry struct {
	wait time.Duration
	next time.Time
}

func (r *retry) due(now time.Time) bool { return !now.Before(r.next) }

// note records an attempt, and reports whether it is the first failure in a row.
func (r *retry) note(now time.Time, err error) (firstFailure bool) {
	if err == nil {
		*r = retry{}
		return false
	}
	r.wait = min(lastRetry, max(firstRetry, 2*r.wait))
	r.next = now.Add(r.wait)
	return r.wait == firstRetry
}
