package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const memoryRuns, memoryToolCalls = 1000, 20

// BenchmarkCheckMemory reports the peak RSS of check on the same calls with
// ten times the bytes. It writes up to 1 GB to the temporary directory.
func BenchmarkCheckMemory(b *testing.B) {
	for _, layout := range []string{"lines", "document"} {
		for _, size := range []int{100e6, 1000e6} {
			b.Run(fmt.Sprintf("%s/%dMB", layout, size/1e6), func(b *testing.B) {
				path := filepath.Join(b.TempDir(), "traces.json")
				b.SetBytes(writeRuns(b, path, size, layout == "document"))
				// A child's peak starts at its parent's, so forget that of writing the file.
				debug.FreeOSMemory()
				require.NoError(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
				var peakKiB int64
				for b.Loop() {
					got := invoke(b, "", "check", path)
					require.Contains(b, got.stdout, fmt.Sprintf("%d runs: %[1]d clean", memoryRuns), got.stderr)
					peakKiB = max(peakKiB, got.process.SysUsage().(*syscall.Rusage).Maxrss)
				}
				b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
			})
		}
	}
}

// writeRuns writes about size bytes: a request a run, or one indented request that holds them all.
func writeRuns(b *testing.B, path string, size int, oneDocument bool) (written int64) {
	b.Helper()
	const spanOverhead = 600
	result := strings.Repeat("x", size/memoryRuns/memoryToolCalls-spanOverhead)
	steps := make([]agenttest.Step, memoryToolCalls)
	for i := range steps {
		steps[i] = agenttest.Tool("read_file", fmt.Sprintf(`{"path":"%d.md"}`, i), result)
	}
	file, err := os.Create(path)
	require.NoError(b, err)
	defer file.Close()
	out := bufio.NewWriter(file)
	before := `{"resourceSpans": [{"resource": {}, "scopeSpans": [{"scope": {}, "spans": [`
	for n := range uint64(memoryRuns) {
		request := line(b, n+1, agenttest.Run(steps...))
		if !oneDocument {
			fmt.Fprint(out, request)
			continue
		}
		for _, span := range gjson.Get(request, "resourceSpans.0.scopeSpans.0.spans").Array() {
			fmt.Fprint(out, before, span.Get("@pretty").Raw)
			before = ","
		}
	}
	if oneDocument {
		fmt.Fprint(out, "]}]}]}")
	}
	require.NoError(b, out.Flush())
	info, err := file.Stat()
	require.NoError(b, err)
	return info.Size()
}
