package result

import "bytes"

// maxLabel is the most words that may come before the "error" or "failed" of an opening.
const maxLabel = 6

// statesFailure reports whether a lowered line opens as "Error saving", "<Label> error:" or "<Label> failed" do.
func statesFailure(line []byte, isRead bool) bool {
	rest := line
	for n := 0; n <= maxLabel && len(rest) > 0; n++ {
		label := line[:len(line)-len(rest)]
		word, after, _ := bytes.Cut(rest, []byte(" "))
		if size := errorNouns.opens(rest); size > 0 {
			return isLabel(label) && followsError(rest[size:], n == 0)
		}
		if tail, ok := bytes.CutPrefix(rest, []byte("failed")); ok {
			// What a read says has failed by its name or number is what it looked up.
			return isLabel(label) && followsFailed(tail) && (!isRead || !bytes.ContainsAny(label, "0123456789_#:"))
		}
		if len(word) > 0 && bytes.ContainsAny(word[len(word)-1:], ".,;!") {
			return false
		}
		rest = after
	}
	return false
}

// isLabel reports whether words only name what went wrong, as "Slack API" does and "Logged the" does not.
func isLabel(label []byte) bool {
	first, _, _ := bytes.Cut(label, []byte(" "))
	isPast := bytes.HasSuffix(first, []byte("ed")) && !bytes.HasPrefix(first, []byte("un")) && len(first) > len("embed")
	// "Status: error" has a label, and "Subject: Deploy failed" has a value.
	colon := bytes.IndexByte(label, ':')
	return !isPast && (colon < 0 || colon == len(label)-len(": ")) && !notLabels.in(label) && !achievements.in(label)
}

func followsError(rest []byte, isFirst bool) bool {
	rest = bytes.TrimLeft(rest, "* ")
	clause, value, hasValue := bytes.Cut(rest, []byte(":"))
	next, more, _ := bytes.Cut(clause, []byte(" "))
	switch {
	case hasValue && isNil(value):
		return false
	case len(clause) == 0:
		return hasValue || isFirst
	case !isWordByte(clause[0]):
		// "Error - …", "Error (403)" and "[ERROR] …", but not error.log or error-free.
		return len(next) == 1 || !isLetter(next[1]) || clause[0] == '(' || clause[0] == '>' && isFirst
	case happenings.opens(clause) > 0:
		return isFirst || hasValue
	case isDigit(next[0]), afterError.opens(clause) > 0, bytes.HasSuffix(next, []byte("ing")):
		return !isSubject(next, more, hasValue) && (isFirst || hasValue)
	default:
		return false
	}
}

// isSubject reports whether the words after "Error" and the next make a sentence of the two, as in "Error reporting is now on".
func isSubject(next, rest []byte, hasValue bool) bool {
	first, others, _ := bytes.Cut(rest, []byte(" "))
	switch {
	case negations.in(rest) || complaints.in(rest):
		return false
	case verbs.opens(rest) > 0 || verbs.opens(others) > 0:
		return true
	case hasValue:
		return false
	case topics.opens(next) > 0 && bytes.HasSuffix(first, []byte("ed")):
		return true
	case isDigit(next[0]) || string(next) == "code":
		return achievements.in(rest)
	default:
		return achievements.opens(rest[bytes.LastIndexByte(rest, ' ')+1:]) > 0
	}
}

func followsFailed(rest []byte) bool {
	if value, ok := bytes.CutPrefix(rest, []byte(":")); ok {
		return !isNil(value)
	}
	if len(rest) > 0 && isWordByte(rest[0]) {
		return false
	}
	rest = bytes.TrimLeft(rest, "* ")
	next, _, _ := bytes.Cut(rest, []byte(" "))
	return len(rest) == 0 || !isWordByte(rest[0]) && rest[0] != '=' || afterFailed.opens(rest) > 0 ||
		bytes.HasSuffix(next, []byte("ing")) && bytes.Contains(rest, []byte(": ")) && !bytes.HasSuffix(rest, []byte(": 0"))
}

// isNil reports whether the value after a colon says that there is no error, or measures one.
func isNil(value []byte) bool {
	value = bytes.TrimLeft(value, "* ")
	n := nils.opens(value)
	return n > 0 && (value[0] == '0' && !bytes.HasPrefix(value, []byte("0 ")) || len(value) == n || value[n] != ' ')
}

// complains reports whether a lowered line, which is all of a result, says that the call did not work.
func (r *Reader) complains(line []byte) bool {
	at := complaints.index(line)
	if at < 0 && r.surelyWrites() {
		if at = refusals.index(line); refusalOpenings.opens(line) > 0 || isNone(line) || reportsStatus(line) {
			at = 0
		}
	}
	if at < 0 || folders.in(line) && bytes.HasPrefix(line[at:], []byte("already exists")) {
		return false
	}
	if bytes.HasPrefix(line[at:], []byte("but ")) {
		return true
	}
	if fallbacks.in(line) {
		return false
	}
	done := achievements.index(line)
	return (done < 0 || negations.in(line[max(0, done-len("could not be ")):done])) && !bytes.HasSuffix(line[:at], []byte(" 0 ")) &&
		!bytes.HasSuffix(line, []byte(": 0"))
}

// isNone matches "No recipient provided" and "No customer with id 3".
func isNone(line []byte) bool {
	return bytes.HasPrefix(line, []byte("no ")) &&
		(bytes.HasSuffix(bytes.TrimRight(line, "."), []byte(" provided")) || bytes.Contains(line, []byte(" with id")))
}
