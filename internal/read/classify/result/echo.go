package result

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// Only this many values of the arguments, this deep, are compared with a result.
const (
	maxEchoed    = 64
	maxEchoDepth = 4
)

// onlyEchoes reports whether a text no longer reads as a failure once the call's own words are taken out.
func (r *Reader) onlyEchoes(text string) bool {
	text = text[:min(len(text), maxReadError)]
	rest := text
	r.eachArgument(func(value string) {
		// One word, such as "error", is as likely to be the tool's.
		for _, given := range [...]string{firstLine(value), firstLine(withoutHeading(value))} {
			if given = strings.TrimSpace(given); strings.Contains(given, " ") {
				rest = strings.Replace(rest, given, "_", 1)
			}
		}
	})
	return rest != text && !r.failsInWords(rest)
}

// wasGiven reports whether a value in a result is that of an argument, and so what was written.
func (r *Reader) wasGiven(text string) (given bool) {
	r.eachArgument(func(value string) { given = given || strings.EqualFold(value, text) })
	return given
}

// wasAskedFor reports whether a status is the one that the call was to set: by an argument, or by the tool's verb, as "denied" is by deny_claim.
func (r *Reader) wasAskedFor(status string) bool {
	return r.wasGiven(status) || slices.ContainsFunc(r.call.Name, func(verb string) bool {
		stem := strings.TrimRight(verb, "ey")
		return hasPrefixFold(status, stem) && isOneOf(status[len(stem):], "ed", "ied")
	})
}

func (r *Reader) eachArgument(visit func(value string)) {
	budget := maxEchoed
	if literal.IsObject(r.call.Arguments) {
		r.eachValue(literal.Value{Kind: literal.KindObject, Raw: r.call.Arguments}, 0, &budget, visit)
	} else if r.call.Arguments != "" {
		visit(r.call.Arguments)
	}
}

func (r *Reader) eachValue(value literal.Value, depth int, budget *int, visit func(string)) {
	if *budget--; depth > maxEchoDepth {
		return
	}
	inner := literal.Open(value.Raw)
	switch value.Kind {
	case literal.KindObject:
		for _, member, ok := inner.Member(); ok && *budget > 0; _, member, ok = inner.Member() {
			r.eachValue(member, depth+1, budget, visit)
		}
	case literal.KindList:
		for item, ok := inner.Item(); ok && *budget > 0; item, ok = inner.Item() {
			r.eachValue(item, depth+1, budget, visit)
		}
	default:
		if len(value.Raw) > maxReadError {
			value.Raw, value.Cut = value.Raw[:maxReadError], true
		}
		if text := r.arena.Text(value); text != "" && value.Kind != literal.KindWord {
			visit(text)
		}
	}
}
