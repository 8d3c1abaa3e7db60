package main

import (
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// earlierVerdicts is what a collector said of the input's runs. It may have
// seen results that were redacted afterwards, or spans that were sampled out.
type earlierVerdicts struct {
	byRun map[string]report.Standing
	// overturned counts the failed runs that have now been cleared.
	overturned int
}

func (e *earlierVerdicts) note(input ptrace.Traces) {
	for _, span := range wire.VerdictSpans(input) {
		r, err := wire.DecodeReport(span)
		if held, ok := e.byRun[r.Run.ID]; err != nil || ok && !r.Standing().Replaces(held) {
			continue
		}
		if e.byRun == nil {
			e.byRun = map[string]report.Standing{}
		}
		e.byRun[r.Run.ID] = r.Standing()
	}
}

func (e *earlierVerdicts) compare(r *report.Report) {
	if r.Verdict.Clears() && e.byRun[r.Run.ID].Verdict == vocab.VerdictFailed {
		e.overturned++
	}
}

func (e *earlierVerdicts) warnIfOverturned() {
	if e.overturned > 0 {
		warn("cleared " + vocab.Count(e.overturned, "run") + " that a verdict span in the input calls failed: " +
			"unless the settings differ, the spans were redacted or sampled after that verdict")
	}
}
