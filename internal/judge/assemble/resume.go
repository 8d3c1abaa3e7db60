package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// chain is a run with its resumes so far.
type chain struct {
	runs []*Run
	// recent is the end of the chain, from its oldest open pause on. Only that is built again at each resume.
	recent *Run
}

// maxRecent bounds how many resumes a pause may stay open through, and still be looked for.
const maxRecent = 32

func (c *chain) add(run *Run) {
	c.runs = append(c.runs, run)
	if c.recent != nil && len(c.recent.segments) < maxRecent {
		both := newRun(slices.Concat(c.recent.segments, run.segments), nil)
		if !both.waitsAs(run) {
			run = both
		}
	}
	c.recent = run
}

func (run *Run) waitsAs(other *Run) bool {
	a, b := &run.Pause, &other.Pause
	return a.ForUser == b.ForUser && a.ForEvent == b.ForEvent && run.Interactions.Open == other.Interactions.Open &&
		slices.EqualFunc(a.Calls, b.Calls, func(x, y *Call) bool { return x.Span == y.Span && x.Tool.Action.Target == y.Tool.Action.Target })
}

func (c *chain) whole() *Run {
	if len(c.runs) == 1 {
		return c.runs[0]
	}
	var segments []*segment
	for _, run := range c.runs {
		segments = append(segments, run.segments...)
	}
	return newRun(segments, nil)
}

// joinResumes merges each run that continues a waiting one into it. The runs
// come in order of their starts.
func joinResumes(runs []*Run) []*Run {
	if len(runs) < 2 {
		return runs
	}
	type conversation struct{ service, id string }
	waiting := map[conversation][]*chain{}
	var chains []*chain
	for _, run := range runs {
		key := conversation{run.Service, run.Conversation}
		var into *chain
		for i, candidate := range slices.Backward(waiting[key]) {
			if run.resumes(candidate.recent) {
				into, waiting[key] = candidate, slices.Delete(waiting[key], i, i+1)
				break
			}
		}
		if into == nil {
			into = &chain{}
			chains = append(chains, into)
		}
		if into.add(run); key.id != "" && into.recent.Waiting() {
			waiting[key] = append(waiting[key], into)
		}
	}
	for i, c := range chains {
		runs[i] = c.whole()
	}
	return runs[:len(chains)]
}

// resumes reports whether run, of the same conversation, takes up where paused
// stopped. A run that the producer gave an id is its own.
func (run *Run) resumes(paused *Run) bool {
	if len(run.segments) > 1 || run.segments[0].named || slices.Contains(paused.Traces, run.Traces[0]) {
		return false
	}
	for i := range run.Calls {
		call := &run.Calls[i]
		if call.Tool != nil && slices.ContainsFunc(paused.Pause.Calls, func(waiting *Call) bool {
			return call.End >= waiting.End && (surelyRepeats(call, waiting) || mayRepeat(call, waiting))
		}) {
			return true
		}
	}
	return slices.ContainsFunc(run.Records, func(r *record.Record) bool { return r.Resumes })
}
