package result

import (
	"cmp"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// readUnflagged is for a write's result that has no flag and names nothing that was made. What it then says of an error is about the call.
func (r *Reader) readUnflagged(found *Finding, f *fields) {
	if !r.isWrite() || f.hasID || f.success.Kind != literal.KindNone || f.exitCode.Kind != literal.KindNone ||
		successStatuses.is(r.word(f.status)) {
		return
	}
	// A code of 0 outweighs the text beside it.
	failed := r.isSet(f.errorCode) || f.errorCode.Kind == literal.KindNone && r.isSet(f.errorText)
	if failed || r.surelyWrites() && r.showsRefusal(f) {
		found.fail(vocab.CauseResult, cmp.Or(r.describe(f, ""), r.word(f.status)))
	}
}

// showsRefusal heeds the signs that are too weak for a tool that may only be answering a question.
func (r *Reader) showsRefusal(f *fields) bool {
	var message string
	if f.message.Kind == literal.KindString && len(f.message.Raw) <= maxReadError {
		message = strings.TrimSpace(r.arena.Text(f.message))
	}
	if message != "" && r.failsInWords(message) && !r.onlyEchoes(message) && !r.wasGiven(message) {
		return true
	}
	hasReason := !f.message.Empty() && !isSuccessLine(r.lower(message))
	for _, value := range [...]*literal.Value{&f.status, &f.state, &f.result, &f.kind} {
		word := strings.ReplaceAll(strings.ReplaceAll(r.word(*value), " ", "_"), "-", "_")
		mayRefuse := value != &f.kind && (f.count == 1 || hasReason)
		if (failedStatuses.is(word) || mayRefuse && isRefusal(word)) && !r.wasAskedFor(r.word(*value)) {
			return true
		}
	}
	if f.status.Kind == literal.KindFalse && !f.message.Empty() && !r.wasGiven(f.status.Raw) {
		return true
	}
	class := r.word(f.class)
	return hasReason && (f.done.Kind == literal.KindFalse || startsWithType(class) && !r.wasGiven(class))
}

func isRefusal(status string) bool {
	first, last, ok := strings.Cut(status, "_")
	return refusedStatuses.is(status) || ok && failedEndings.is(last[strings.LastIndexByte(last, '_')+1:]) && !isOneOf(first, "no", "not", "without")
}
