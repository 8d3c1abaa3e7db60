package harness

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const readyMessage = "Everything is ready"

// Options says how to start a collector. Files, Config and Set are merged in
// that order: maps are joined, and anything else is replaced.
type Options struct {
	// Files are config files, relative to the repository's root.
	Files []string
	// Config is YAML text.
	Config string
	// Set holds overrides such as "processors::run_failure::grace: 100ms".
	Set []string
	// Env is added to the environment.
	Env map[string]string
	// KeepReceiver leaves the otlp receiver as configured. Otherwise it is
	// declared, with both protocols, on Collector.GRPC and Collector.HTTP.
	KeepReceiver bool
	// Binary and Dir, if set, replace the built collector and a fresh working directory.
	Binary, Dir string
}

// Collector is a running bin/otelcol-runfailure. After Stop or Kill, Restart
// brings it back on the same ports and in the same directory.
type Collector struct {
	*Process
	// GRPC and HTTP are the host:port of the otlp receiver, unless KeepReceiver is set.
	GRPC, HTTP string
	// Telemetry is the host:port of the collector's own Prometheus metrics.
	Telemetry string
	// Dir is the temporary working directory.
	Dir string

	tb     testing.TB
	binary string
	args   []string
	env    []string
}

// StartCollector starts a collector and waits until it is ready.
func StartCollector(tb testing.TB, options Options) *Collector {
	tb.Helper()
	c := &Collector{tb: tb, Dir: cmp.Or(options.Dir, tb.TempDir()), Telemetry: FreeAddr(tb), env: environ(options.Env)}
	c.binary = cmp.Or(options.Binary, Binary(tb, "otelcol-runfailure"))
	for _, file := range options.Files {
		c.args = append(c.args, "--config=file:"+Path(tb, file))
	}
	if options.Config != "" {
		path := filepath.Join(c.Dir, "collector.yaml")
		require.NoError(tb, os.WriteFile(path, []byte(options.Config), 0o600))
		c.args = append(c.args, "--config=file:"+path)
	}
	host, port, err := net.SplitHostPort(c.Telemetry)
	require.NoError(tb, err)
	c.override("service::telemetry::logs::level: info") // the level of readyMessage
	c.override(fmt.Sprintf("service::telemetry::metrics::readers: [{pull: {exporter: {prometheus: "+
		"{host: %s, port: %s, without_scope_info: true, without_type_suffix: true, without_units: true}}}}]", host, port))
	if !options.KeepReceiver {
		c.GRPC, c.HTTP = FreeAddr(tb), FreeAddr(tb)
		c.override("receivers::otlp::protocols::grpc::endpoint: " + c.GRPC)
		c.override("receivers::otlp::protocols::http::endpoint: " + c.HTTP)
	}
	for _, setting := range options.Set {
		c.override(setting)
	}
	c.Restart()
	return c
}

func (c *Collector) override(setting string) { c.args = append(c.args, "--config=yaml:"+setting) }

// Restart starts a new process with an empty log, and waits until it is ready.
// It kills the old one if that is still running.
func (c *Collector) Restart() {
	c.tb.Helper()
	c.Launch()
	c.AwaitLog(readyMessage, 1)
}

// Launch is Restart without the wait.
func (c *Collector) Launch() {
	c.tb.Helper()
	if c.Process != nil {
		c.Kill()
	}
	cmd := exec.Command(c.binary, c.args...)
	cmd.Dir, cmd.Env = c.Dir, c.env
	c.Process = StartProcess(c.tb, cmd)
}

// Reload sends SIGHUP and waits until the rebuilt pipelines are ready.
func (c *Collector) Reload() {
	c.tb.Helper()
	before := strings.Count(c.Log(), readyMessage)
	require.NoError(c.tb, c.cmd.Process.Signal(syscall.SIGHUP))
	c.AwaitLog(readyMessage, before+1)
}

// SelfMetric sums the series of one of the collector's own metrics, such as
// otelcol_processor_run_failure_open_runs. It is 0 when there are none.
func (c *Collector) SelfMetric(t require.TestingT, name string) float64 {
	series := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + `(?:\{.*\})? (\S+)$`)
	var sum float64
	for _, match := range series.FindAllStringSubmatch(Get(t, "http://"+c.Telemetry+"/metrics"), -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		require.NoError(t, err)
		sum += value
	}
	return sum
}

// Get returns the body of a page, and requires status 200.
func Get(t require.TestingT, url string) string {
	response, err := (&http.Client{Timeout: Deadline}).Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "GET %s: %s", url, body)
	return string(body)
}
