package wire

import "go.opentelemetry.io/collector/pdata/ptrace"

const attrTenant = Prefix + "tenant"

// SetTenant makes the verdicts and answers in a batch a tenant's, whichever they name.
func SetTenant(traces ptrace.Traces, tenant string) {
	for _, span := range VerdictSpans(traces) {
		span.Attributes().PutStr(attrTenant, tenant)
	}
	for _, span := range CheckpointSpans(traces) {
		span.Attributes().PutStr(answerName(attrTenant), tenant)
	}
}
