package tracefile

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/testdata"
)

func readSignals(t *testing.T, input string) (spans int, all plog.Logs, problems error) {
	t.Helper()
	all = plog.NewLogs()
	result, err := Reader{Stdin: strings.NewReader(input)}.Read(t.Context(), must(Find([]string{StdinPath})), Consumer{
		Traces: func(traces ptrace.Traces) error { spans += traces.SpanCount(); return nil },
		Logs:   func(logs plog.Logs) error { logs.ResourceLogs().MoveAndAppendTo(all.ResourceLogs()); return nil },
	})
	require.NoError(t, err)
	return spans, all, errors.Join(result.Problems...)
}

func logsAsJSON(logs plog.Logs) string {
	return string(must((&plog.JSONMarshaler{}).MarshalLogs(logs)))
}

func TestLogsAmongSpans(t *testing.T) {
	text := logsAsJSON(testdata.GenerateLogs(2))
	binary := string(must((&plog.ProtoMarshaler{}).MarshalLogs(testdata.GenerateLogs(2))))
	metrics := string(must((&pmetric.ProtoMarshaler{}).MarshalMetrics(testdata.GenerateMetrics(3))))
	snakeCase := strings.NewReplacer("resourceLogs", "resource_logs", "scopeLogs", "scope_logs", "logRecords", "log_records")
	for name, input := range map[string]string{
		"lines":                  text + "\n" + asJSON(sample(1)),
		"pretty array":           pretty("[" + asJSON(sample(1)) + "," + text + "]"),
		"snake case, base64 ids": snakeCase.Replace(respellIDs(text, toBase64)) + asJSON(sample(1)),
		"protobuf":               binary + asProto(sample(1)),
		"framed, with metrics":   framed(asProto(sample(1))) + framed(metrics) + framed(zstded(binary)),
	} {
		t.Run(name, func(t *testing.T) {
			spans, logs, err := readSignals(t, input)
			require.NoError(t, err)
			assert.Equal(t, 4, spans)
			assert.JSONEq(t, text, logsAsJSON(logs))
		})
	}
}

func TestDamagedLogsAreNamed(t *testing.T) {
	text := logsAsJSON(testdata.GenerateLogs(2))
	_, logs, err := readSignals(t, `{"resourceLogs":[`+"\n"+strings.Replace(text, `"spanId":"`, `"spanId":"zz`, 1))
	assert.Equal(t, 1, logs.LogRecordCount())
	assert.EqualError(t, err, "standard input: line 1: cut off\n"+`standard input: line 2: the field "spanId" of a log record is not valid OTLP`)
}

func TestHugeLogRequestKeepsItsResource(t *testing.T) {
	huge := testdata.GenerateLogs(6)
	for _, record := range huge.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().All() {
		record.Body().SetStr(strings.Repeat("x", batchBytes/2))
	}
	_, logs, err := readSignals(t, logsAsJSON(huge))
	require.NoError(t, err)
	assert.Equal(t, 6, logs.LogRecordCount())
	require.Equal(t, 3, logs.ResourceLogs().Len())
	assert.Equal(t, huge.ResourceLogs().At(0).Resource().Attributes().AsRaw(), logs.ResourceLogs().At(2).Resource().Attributes().AsRaw())
}
