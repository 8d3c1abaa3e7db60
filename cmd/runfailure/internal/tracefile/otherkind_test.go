package tracefile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOtherKindsAreRefusedByName(t *testing.T) {
	for input, want := range map[string]string{
		`[{"traceId":"a1","id":"b2","timestamp":1,"duration":5}]`:                    "Zipkin JSON: post it",
		`[[{"traceId":"a1","id":"b2","timestamp":1,"localEndpoint":{}}]]`:            "Zipkin JSON",
		`{"info":{"trace_id":"tr-1"},"data":{"spans":[{"name":"x"}]}}`:               "an MLflow trace: set",
		`{"data":[{"id":"t","timestamp":"x","htmlPath":"/t","observations":["o"]}]}`: "a Langfuse trace without its observations",
		`{"data":[{"object":"trace.span"}]}`:                                         "the OpenAI Agents SDK's own",
		`{"hrTime":[1,2]}{"_spanContext":{}}`:                                        "a dump of the JavaScript SDK's objects",
		`{"verdict":"clean","reason":"clean","run":{}}`:                              "a runfailure report",
		`{"log":{"entries":[]}}`:                                                     "a HAR file",
		`{"traceEvents":[]}`:                                                         "a Chrome performance trace",
		`{"type":"mode"}` + "\n" + `{"type":"user","sessionId":"s"}`:                 "a coding agent's session transcript",
		`[{"role":"user","content":"Hello"}]`:                                        "a chat transcript",
		"PK\x03\x04":                                                                 "a zip archive: unpack",
		"PAR1\x15":                                                                   "a Parquet file",
	} {
		_, err := readAll(strings.NewReader(input))
		if assert.ErrorContains(t, err, "this is "+want, input) {
			assert.NotContains(t, err.Error(), "\n")
		}
	}
}
