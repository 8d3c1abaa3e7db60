package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// joinResumes merges each run that continues a waiting one into it. The runs
// come in order of their starts.
func joinResumes(runs []*Run) []*Run {
	if len(runs) < 2 {
		return runs
	}
	type conversation struct{ service, id string }
	waiting := map[conversation][]int{}
	joined := runs[:0]
	for _, run := range runs {
		key := conversation{run.Service, run.Conversation}
		at := len(joined)
		for i, candidate := range slices.Backward(waiting[key]) {
			if run.resumes(joined[candidate]) {
				at, waiting[key] = candidate, slices.Delete(waiting[key], i, i+1)
				break
			}
		}
		if at == len(joined) {
			joined = append(joined, run)
		} else {
			joined[at] = newRun(slices.Concat(joined[at].segments, run.segments))
		}
		if key.id != "" && joined[at].Waiting() {
			waiting[key] = append(waiting[key], at)
		}
	}
	return joined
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
