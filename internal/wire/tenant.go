package wire

import (
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/tenant"
)

const attrTenant = Prefix + "tenant"

// SetTenant makes the verdicts and answers in a batch a tenant's, whichever they name.
func SetTenant(traces ptrace.Traces, owner tenant.ID) {
	for _, span := range VerdictSpans(traces) {
		span.Attributes().PutStr(attrTenant, string(owner))
	}
	for _, span := range CheckpointSpans(traces) {
		span.Attributes().PutStr(answerName(attrTenant), string(owner))
	}
}
