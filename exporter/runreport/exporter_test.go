package runreport

import (
	"encoding/json"
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/exporter/exportertest"

	"github.com/runfailure/runfailure/exporter/runreport/internal/metadata"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

func verdict(id string, revision byte, v vocab.Verdict, changes ...func(*wire.Verdict)) wire.Verdict {
	result := wire.Verdict{
		ID: vocab.SpanID{id[0], revision},
		Report: report.Report{
			Verdict: v, Revision: int64(revision), Evidence: []report.Failure{},
			Run: report.Run{ID: id, TraceID: vocab.TraceID{1}, Start: time.Unix(1000, 0).UTC(), Duration: float64(revision)},
		},
	}
	for _, change := range changes {
		change(&result)
	}
	return result
}

// export runs an exporter over the verdicts, one a batch, and returns the file at path.
func export(t *testing.T, format Format, path string, verdicts ...wire.Verdict) string {
	t.Helper()
	config := createDefaultConfig().(*Config)
	config.Format, config.Path = format, path
	exporter, err := NewFactory().CreateTraces(t.Context(), exportertest.NewNopSettings(metadata.Type), config)
	require.NoError(t, err)
	require.NoError(t, exporter.Start(t.Context(), componenttest.NewNopHost()))
	for i := range verdicts {
		require.NoError(t, exporter.ConsumeTraces(t.Context(), wire.Encode(verdicts[i:i+1])))
	}
	require.NoError(t, exporter.Shutdown(t.Context()))
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(written)
}

func scratch(t *testing.T) string {
	t.Helper()
	return filepath.Join(t.TempDir(), "report")
}

func TestEachRunCountsOnce(t *testing.T) {
	failed, recovered := verdict("a", 1, vocab.VerdictFailed), verdict("a", 2, vocab.VerdictRecovered)
	renamed := verdict("b", 2, vocab.VerdictClean, func(v *wire.Verdict) { v.Report.Supersedes = []string{"a"} })
	otherTenant := verdict("a", 2, vocab.VerdictClean, func(v *wire.Verdict) { v.Report.Tenant = "other" })
	idReused := verdict("a", 1, vocab.VerdictFailed, func(v *wire.Verdict) { v.ID[7], v.Report.Run.Duration = 1, 3600 })

	for name, tt := range map[string]struct {
		verdicts        []wire.Verdict
		totals          string
		cases, failures int
	}{
		"retry":            {[]wire.Verdict{failed, failed}, "1 run: 1 failed", 1, 1},
		"revision":         {[]wire.Verdict{failed, recovered, failed}, "1 run: 1 recovered", 1, 0},
		"out of order":     {[]wire.Verdict{recovered, failed}, "1 run: 1 recovered", 1, 0},
		"superseded":       {[]wire.Verdict{failed, renamed, renamed}, "1 run: 1 clean", 1, 0},
		"superseded first": {[]wire.Verdict{renamed, failed}, "1 run: 1 clean", 1, 0},
		"two tenants":      {[]wire.Verdict{failed, otherTenant}, "2 runs: 1 failed, 1 clean", 2, 1},
		"id used again":    {[]wire.Verdict{recovered, idReused}, "1 run: 1 failed", 1, 1},
		"and sent first":   {[]wire.Verdict{idReused, recovered}, "1 run: 1 failed", 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Regexp(t, "\n"+tt.totals+"\n$", export(t, FormatText, scratch(t), tt.verdicts...))

			document := export(t, FormatJUnit, scratch(t), tt.verdicts...)
			var totals struct {
				Tests    int `xml:"tests,attr"`
				Failures int `xml:"failures,attr"`
			}
			require.NoError(t, xml.Unmarshal([]byte(document), &totals))
			assert.Equal(t, tt.cases, totals.Tests)
			assert.Equal(t, tt.cases, strings.Count(document, "<testcase "))
			assert.Equal(t, tt.failures, totals.Failures)
			assert.Equal(t, tt.failures, strings.Count(document, "<failure "))
		})
	}
}

func TestJUnitCarriesTheUsersAttributes(t *testing.T) {
	sent := verdict("a", 1, vocab.VerdictFailed, func(v *wire.Verdict) { v.Report.Attributes = map[string]string{"customer.id": `<"acme">`} })
	assert.Contains(t, export(t, FormatJUnit, scratch(t), sent), `<property name="customer.id" value="&lt;&#34;acme&#34;&gt;">`)
}

func TestJSONIsTheReport(t *testing.T) {
	sent := verdict("a\u202e", 1, vocab.VerdictFailed)
	var got report.Report
	require.NoError(t, json.Unmarshal([]byte(export(t, FormatJSON, scratch(t), sent)), &got))
	assert.Equal(t, sent.Report, got)
}

func TestMalformedVerdictsDoNotStopOthers(t *testing.T) {
	noID := verdict("a", 1, vocab.VerdictFailed, func(v *wire.Verdict) { v.Report.Run.ID = "" })
	notANumber := verdict("b", 1, vocab.VerdictFailed, func(v *wire.Verdict) { v.Report.Run.Duration = math.NaN() })
	lines := export(t, FormatJSON, scratch(t), noID, notANumber, verdict("c", 1, vocab.VerdictClean))
	assert.Equal(t, 1, strings.Count(lines, "\n"))
	assert.Contains(t, lines, `"id":"c"`)
}

func TestRestartKeepsLinesAndReplacesJUnit(t *testing.T) {
	for format, keeps := range map[Format]bool{FormatText: true, FormatJSON: true, FormatJUnit: false} {
		path := scratch(t)
		export(t, format, path, verdict("before", 1, vocab.VerdictClean))
		written := export(t, format, path, verdict("after", 1, vocab.VerdictClean))
		assert.Contains(t, written, "after")
		assert.Equal(t, keeps, strings.Contains(written, "before"), format)
	}
}

func TestBadSettingsNameTheKey(t *testing.T) {
	err := (&Config{Format: "xml", FailOn: []string{"loop", "broken"}}).Validate()
	assert.ErrorContains(t, err, `format: "xml"`)
	assert.ErrorContains(t, err, `fail_on: "broken"`)

	config := &Config{Format: FormatText, Path: filepath.Join(scratch(t), "in", "no", "folder")}
	exporter, err := NewFactory().CreateTraces(t.Context(), exportertest.NewNopSettings(metadata.Type), config)
	require.NoError(t, err)
	assert.ErrorContains(t, exporter.Start(t.Context(), componenttest.NewNopHost()), "path: ")
}
