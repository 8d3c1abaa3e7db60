package result

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

func isErrorStatus(status int32) bool { return status >= 400 && status < 600 }

// readHTTPStatus heeds the status in an object. That of a read is what it looked up, unless it failed anyway.
func (r *Reader) readHTTPStatus(found *Finding, f *fields, prose string) {
	value := f.httpStatus
	switch {
	case value.Kind != literal.KindNone:
	case f.status.Kind == literal.KindNumber:
		value = f.status
	case f.status.Kind == literal.KindString && len(f.status.Raw) > 2 && isDigit(f.status.Raw[1]):
		// As in "404" and "404 Not Found".
		word := r.word(f.status)
		if status, ok := statusAt(r.lower(word), len(word) == len("404")); ok {
			r.heedStatus(found, status, f, prose)
		}
	case !f.message.Empty() && !f.hasID || found.Cause != vocab.CauseNone:
		if value = f.code; value.Kind == literal.KindNone && f.failure.Kind == literal.KindObject {
			var inner fields
			r.readFields(&inner, f.failure.Raw)
			// Going deeper would scan a nest of errors once for each level.
			inner.failure = literal.Value{}
			r.readHTTPStatus(found, &inner, prose)
		}
	}
	if status, ok := r.integer(value); ok {
		r.settled = r.settled || status >= 200 && status < 600
		r.heedStatus(found, status, f, prose)
	}
}

func (r *Reader) heedStatus(found *Finding, status int32, f *fields, prose string) {
	if !isErrorStatus(status) || r.isShell() {
		return
	}
	if r.isWrite() && !r.wasGiven(strconv.Itoa(int(status))) {
		found.fail(vocab.CauseResult, r.describe(f, prose))
	}
	if found.Cause != vocab.CauseNone {
		found.HTTPStatus = status
	}
}

// readStatusLine heeds a first line such as "Status Code: 403" or "502 Bad Gateway", and reports whether there is one.
func (r *Reader) readStatusLine(found *Finding, text string) bool {
	if !r.isWrite() {
		return false
	}
	line := firstLine(text)
	labelled := statusLines.prefixOf(line)
	line = strings.TrimLeft(line[labelled:], ":= ")
	if len(line) < 3 || !isDigit(line[0]) {
		return false
	}
	status, ok := statusAt(r.lower(line), labelled > 0)
	if ok {
		r.settled = true
		r.heedStatus(found, status, &fields{}, text)
	}
	return ok
}

// statusAt reads the status that a lowered text starts with. Unless it is labelled, its reason has to follow.
func statusAt(text []byte, labelled bool) (int32, bool) {
	if len(text) < 3 || !isDigit(text[0]) || !isDigit(text[1]) || !isDigit(text[2]) || len(text) > 3 && isWordByte(text[3]) {
		return 0, false
	}
	status := int32(text[0]-'0')*100 + int32(text[1]-'0')*10 + int32(text[2]-'0')
	after := bytes.TrimLeft(text[3:], " :-(")
	for _, reason := range [...]string{http.StatusText(int(status)), "client error", "server error", "unprocessable", ", message="} {
		labelled = labelled || reason != "" && len(after) >= len(reason) && bytes.EqualFold(after[:len(reason)], []byte(reason))
	}
	return status, labelled && isHTTP(status)
}

// isHTTP leaves out the codes of other protocols, such as SMTP's 550. Proxies and model providers add 499 and 520 to 530 to the standard.
func isHTTP(status int32) bool {
	return http.StatusText(int(status)) != "" || status == 499 || status >= 520 && status <= 530
}

// reportsStatus reports whether a lowered line says that a request was answered with an error, as "API returned status 500" does.
func reportsStatus(line []byte) bool {
	at := answeredWith.index(line)
	if at < 0 {
		return false
	}
	rest := line[at:]
	for n := answeredWith.opens(rest); n > 0; n = statusFillers.opens(rest) {
		rest = bytes.TrimLeft(rest[n:], ": ")
	}
	// In "returned 450 items", it is a count.
	status, ok := statusAt(rest, len(rest) == len("404") || len(rest) > len("404") && rest[3] != ' ')
	return ok && isErrorStatus(status)
}

// statusIn finds an HTTP status in a lowered error message, and not an order's number.
func statusIn(message []byte) int32 {
	for at, c := range message {
		if c != '4' && c != '5' || at > 0 && (isWordByte(message[at-1]) || message[at-1] == '.') {
			continue
		}
		before := bytes.TrimRight(message[:at], ` :="'([`)
		labelled := len(before) == 0
		for _, word := range beforeStatus {
			labelled = labelled || bytes.HasSuffix(before, []byte(word)) && !bytes.HasSuffix(before, []byte("exit code"))
		}
		// In "order 404 not found", the number is the order's.
		if status, ok := statusAt(message[at:], labelled); ok && (labelled || !isWordByte(before[len(before)-1]) || message[len(before)] != ' ' || status != http.StatusNotFound) {
			return status
		}
	}
	return 0
}
