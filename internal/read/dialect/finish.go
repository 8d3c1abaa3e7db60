package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// readFinish reads the finish reasons in the first of the keys.
func (s *span) readFinish(keys ...key) {
	value, ok := s.value(keys...)
	if !ok {
		return
	}
	if value.Type() != pcommon.ValueTypeSlice {
		s.finish(value.Str())
		return
	}
	for _, reason := range value.Slice().All() {
		s.finish(reason.Str())
	}
}

// finish adds finish reasons: one, several joined by commas, or JSON. Those of
// an agent span say how the run ended.
func (s *span) finish(reasons string) {
	for reasons != "" {
		var reason string
		reason, reasons, _ = strings.Cut(reasons, ",")
		class, pauses := finishClass(reason)
		s.Finish = max(s.Finish, class)
		switch {
		case s.Kind != record.KindAgent:
		case pauses:
			s.end(meansWaiting)
		case class == FinishCancelled && s.Ending.Outcome == vocab.OutcomeOK:
			s.end(meansCancelled)
		case class == FinishError:
			s.fail(vocab.CauseNone, "")
		}
	}
}

// finishClass compares letters alone, so that tool_calls, "tool-calls", toolCalls
// and FinishReason.TOOL_CALLS agree.
func finishClass(reason string) (class Finish, pauses bool) {
	var letters [40]byte
	n := 0
	for i := 0; i < len(reason) && n < len(letters); i++ {
		switch c := reason[i] | 0x20; {
		case reason[i] == '.':
			n = 0
		case c >= 'a' && c <= 'z':
			letters[n] = c
			n++
		}
	}
	switch string(letters[:n]) {
	case "stop", "endturn", "stopsequence", "complete", "completed", "pauseturn", "compaction":
		return FinishNormal, false
	case "toolcalls", "toolcall", "tooluse", "functioncall":
		return FinishTools, false
	case "length", "maxtokens", "maxoutputtokens", "modellength", "modelcontextwindowexceeded":
		return FinishTruncated, false
	case "contentfilter", "contentfiltered", "guardrailintervened", "refusal", "safety", "imagesafety",
		"recitation", "blocklist", "blocked", "prohibitedcontent", "spii":
		return FinishFiltered, false
	case "cancelled", "canceled", "aborted":
		return FinishCancelled, false
	case "interrupt", "interrupted", "suspended":
		return FinishCancelled, true
	case "error", "failed", "malformedfunctioncall", "unexpectedtoolcall", "schemaenforcementfailed":
		return FinishError, false
	}
	return FinishUnknown, false
}
