package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxParts is how many objects inside one result, such as the items of a batch, are looked at.
const maxParts = 256

// readErrors heeds a list or a count of errors. Those that a read returns are what it looked up, unless they are GraphQL's.
func (r *Reader) readErrors(found *Finding, f *fields) {
	if f.message.Kind == literal.KindList && literal.Field(literal.First(f.message.Raw), "loc") != "" {
		// FastAPI lists what it could not validate under "detail".
		f.errors = f.message
	}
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
	if !r.isWrite() || depth >= maxEnvelopes || r.parts >= maxParts {
		return
	}
	for _, inner := range [...]*literal.Value{&f.data, &f.response, &f.result} {
		if inner.Kind == literal.KindObject {
			r.readPart(found, *inner, depth)
		}
	}
	if f.results.Kind == literal.KindList {
		r.readBatch(found, f.results.Raw, false, depth)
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

// readBatch heeds the results of a write of several things. A list that is all of the result may instead have the rows that were written.
func (r *Reader) readBatch(found *Finding, list string, mayBeRows bool, depth int) {
	if !r.surelyWrites() {
		return
	}
	items := literal.Open(list)
	for ; r.parts < maxParts; r.parts++ {
		item, _ := items.Item()
		if item.Kind != literal.KindObject {
			return
		}
		var f fields
		r.readFields(&f, item.Raw)
		saysError := r.isSet(f.failure) || r.isSet(f.errorCode) || r.word(f.kind) == "error" || r.word(f.status) == "error"
		if r.isFalse(f.success) || saysError && (!mayBeRows || !f.hasID) {
			r.failPart(found, &f)
		} else {
			r.readPayload(found, &f, depth+1)
		}
	}
}

// readPart heeds only a flag, an HTTP status, a lone list of errors, or a status with nothing but its message.
// Any other nested "error" or "status" is as likely to be a field of what was written.
func (r *Reader) readPart(found *Finding, part literal.Value, depth int) {
	r.parts++
	var f fields
	r.readFields(&f, part.Raw)
	if r.isFalse(f.success) && (r.isSet(f.failure) || !f.message.Empty() || f.count == 1) {
		r.failPart(found, &f)
		return
	}
	if r.surelyWrites() && !f.hasID {
		if status, ok := r.integer(f.httpStatus); ok {
			r.heedStatus(found, status, &f, "")
		}
		if f.count == 1 {
			r.readErrors(found, &f)
		}
		if f.count == 2 && !f.message.Empty() {
			r.readStatus(found, &f, "")
		}
	}
	r.readPayload(found, &f, depth+1)
}

func (r *Reader) failPart(found *Finding, f *fields) {
	if f.failure.Empty() && f.data.Kind == literal.KindObject {
		r.readFields(f, f.data.Raw)
	}
	found.fail(vocab.CauseResult, r.describe(f, ""))
}
