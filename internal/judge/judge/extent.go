package judge

import "github.com/runfailure/runfailure/internal/model/record"

const maxOtherTraces = 64

// describeExtent says what the run covers besides its calls and the trace of its verdict.
func (d *draft) describeExtent() {
	r := &d.Report
	for _, span := range d.run.Records {
		if span.Kind == record.KindIgnoredTool {
			r.Tool.Ignored++
		}
	}
	for _, trace := range d.run.Traces {
		if trace != r.Run.TraceID && len(r.Run.OtherTraces) < maxOtherTraces {
			r.Run.OtherTraces = append(r.Run.OtherTraces, trace.String())
		}
	}
	if len(r.Run.OtherTraces) == 0 {
		return
	}
	for i := range d.run.Calls {
		if span := d.run.Calls[i].Span; span.ID == r.LLM.LastError && span.Trace != r.Run.TraceID {
			r.LLM.LastErrorTraceID = span.Trace
		}
	}
}
