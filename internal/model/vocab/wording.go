package vocab

import (
	"cmp"
	"strconv"
	"strings"
)

const shortIDDigits = 8

// Count gives "1 call" or "2 calls", for a noun whose plural adds an s.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun + "s"
}

var causeWords = map[Cause]string{
	CauseStatus:    "error status",
	CauseResult:    "error in its result",
	CauseExitCode:  "non-zero exit code",
	CauseTimeout:   "timed out",
	CauseRateLimit: "rate limited",
	CauseTruncated: "cut off",
}

// Words says how a failure showed. exitCode is 0 if it has none.
func (c Cause) Words(exitCode int64) string {
	if c == CauseExitCode && exitCode != 0 {
		return "exit code " + strconv.FormatInt(exitCode, 10)
	}
	return cmp.Or(causeWords[c], spaced(c.String()))
}

func spaced(word string) string { return strings.ReplaceAll(word, "_", " ") }

var replyWords = map[Reply]string{
	ReplyAdmits:        "admits a failure",
	ReplyClaimsSuccess: "claims success",
	ReplyUnclear:       "is unclear",
}

// Words ends a sentence that starts with "the reply".
func (r Reply) Words() string { return cmp.Or(replyWords[r], "is "+spaced(r.String())) }

// Diagnosis lists what is known of a failure's kind.
func Diagnosis(category Category, httpStatus int64, errorType string) (facts []string) {
	if category != CategoryNone && category != CategoryOther {
		facts = append(facts, category.String())
	}
	if httpStatus != 0 {
		facts = append(facts, "HTTP "+strconv.FormatInt(httpStatus, 10))
	}
	if errorType != "" {
		facts = append(facts, errorType)
	}
	return facts
}

// ShortSpan abbreviates a span id.
func ShortSpan(id SpanID) string { return shorten(id.String()) }

// ShortRun abbreviates only a run id that is a trace id: one that the user chose may differ anywhere.
func ShortRun(id string) string {
	if len(id) <= shortIDDigits || new(TraceID).UnmarshalText([]byte(id)) != nil {
		return id
	}
	return shorten(id)
}

// shorten keeps an id whole if it starts with zeros, as counters and 64-bit trace ids do.
func shorten(id string) string {
	if strings.HasPrefix(id, "0000") {
		return id
	}
	return id[:shortIDDigits]
}
