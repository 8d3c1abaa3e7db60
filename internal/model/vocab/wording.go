package vocab

import (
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
