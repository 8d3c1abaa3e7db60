package tracker

import (
	"math"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// prunable lists the old spans that pile up in a trace which outlives its runs: HTTP and
// database spans, and those that stood around a run. It waits until they pay for rewriting the part.
func (r *review) prunable(v *view) (useless []*record.Record) {
	parents := make(map[vocab.SpanID]bool, len(v.records))
	for i := range v.records {
		parents[v.records[i].Parent] = true
	}
	var needed map[*record.Record]bool
	for i := range v.records {
		rec := &v.records[i]
		switch age := r.now - rec.Arrived; {
		case rec.RunID != "" || rec.Parent.IsZero() || parents[rec.ID]:
		case isInner(rec) && age > r.settings.LateWindow:
			useless = append(useless, rec)
		case age > r.settings.IdleTimeout:
			if needed == nil {
				needed = neededBy(v.runs)
			}
			if !needed[rec] {
				useless = append(useless, rec)
			}
		}
	}
	if !v.rewritten && 2*len(useless) < len(v.records) {
		return nil
	}
	return useless
}

// neededBy is the records of some runs, but for the spans that were over before an open one began.
// Until a job's own id comes, it has all that earlier jobs left in its trace.
func neededBy(runs []*trackedRun) map[*record.Record]bool {
	needed := map[*record.Record]bool{}
	for _, run := range runs {
		began := record.Time(math.MaxUint64)
		for _, rec := range run.Records {
			if rec.Kind.MakesRun() || rec.Loss == vocab.LossCalls || rec.Turn.Part != record.PartNone {
				began = min(began, rec.Start)
			}
		}
		for _, rec := range run.Records {
			needed[rec] = !run.pending || !rec.Kind.IsBackground() || rec.End >= began
		}
		needed[run.Top] = true
	}
	return needed
}
