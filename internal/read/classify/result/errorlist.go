package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxItems is how many results of a batch, or fields of a mutation, are looked at.
const maxItems = 64

// readErrors heeds a list or a count of errors. Those that a read returns are what it looked up, unless they are GraphQL's.
func (r *Reader) readErrors(found *Finding, f *fields) {
	if !r.isSet(f.errors) || r.isShell() || f.success.Kind == literal.KindTrue {
		return
	}
	first := f.errors
	if items := literal.Open(first.Raw); first.Kind == literal.KindList {
		first, _ = items.Item()
	}
	has := func(name string) bool { return literal.Field(first.Raw, name) != "" }
	isGraphQL := has("message") && (f.data.Kind != literal.KindNone || has("locations") || has("extensions"))
	switch {
	case isGraphQL && hasValue(f.data):
		// The operation was carried out, and a field of its answer is missing.
	case !isGraphQL && !r.isWrite():
	case r.call.EditsFile && (has("line") || has("severity") || has("rule") || has("range")):
		// These are a linter's findings on the file that was written.
	case has("message"):
		found.fail(vocab.CauseResult, literal.Text(literal.Field(first.Raw, "message")))
	case first.Kind == literal.KindString || first.Kind == literal.KindObject:
		found.fail(vocab.CauseResult, r.arena.Text(first))
	default:
		found.fail(vocab.CauseResult, r.describe(f, ""))
	}
}

// hasValue reports whether an object has a member that is not null.
func hasValue(object literal.Value) bool {
	for members := literal.Members(object.Raw); members.Next(); {
		if members.Value != "null" && members.Value != "None" {
			return true
		}
	}
	return false
}

// readPayload looks into what a gateway passes on from the service behind it, and into the results of a batch.
// Its own flag says only that it got an answer.
func (r *Reader) readPayload(found *Finding, f *fields, depth int) {
	if !r.isWrite() || depth >= maxEnvelopes {
		return
	}
	for _, inner := range [...]*literal.Value{&f.data, &f.response, &f.result} {
		if inner.Kind == literal.KindObject {
			r.readPart(found, *inner, false, depth)
		}
	}
	if f.results.Kind == literal.KindList && !r.call.Assumed {
		items := literal.Open(f.results.Raw)
		for range maxItems {
			if item, _ := items.Item(); item.Kind == literal.KindObject {
				r.readPart(found, item, true, depth)
			}
		}
	}
	// A GraphQL mutation may return its refusal as data.
	if f.data.Kind == literal.KindObject && strings.Contains(f.data.Raw, "userErrors") {
		for members := literal.Members(f.data.Raw); members.Next(); {
			if message := literal.Field(literal.First(literal.Field(members.Value, "userErrors")), "message"); message != "" {
				found.fail(vocab.CauseResult, literal.Text(message))
			}
		}
	}
}

// readPart heeds only a flag. A nested "error" or "status" is as likely to be a field of what was written.
func (r *Reader) readPart(found *Finding, part literal.Value, inBatch bool, depth int) {
	var f fields
	r.readFields(&f, part.Raw)
	switch {
	case r.isFalse(f.success) && (inBatch || r.isSet(f.failure) || !f.message.Empty() || f.count == 1),
		inBatch && (r.isSet(f.failure) || r.word(f.kind) == "error" || r.word(f.status) == "error"):
		if f.failure.Empty() && f.data.Kind == literal.KindObject {
			r.readFields(&f, f.data.Raw)
		}
		found.fail(vocab.CauseResult, r.describe(&f, ""))
	default:
		r.readPayload(found, &f, depth+1)
	}
}
