package configs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/runfailure/runfailure/e2e/harness"
)

const (
	mib = 1 << 20
	// listenHost stands for the variable that the image sets, to be reached from outside.
	listenHost = "listen-host"
	// largestRequest is what every config takes, and grpcDefault what a backend does.
	largestRequest, grpcDefault = 64 * mib, 4 * mib
)

// config is the part of a collector's config that the rules are about.
type config struct {
	Extensions map[string]any
	Receivers  map[string]receiver
	Processors map[string]processor
	Exporters  map[string]exporter
	Service    struct {
		Pipelines map[string]pipeline
		Telemetry struct{ Metrics struct{ Readers []reader } }
	}
}

type reader struct {
	Pull struct {
		Exporter struct{ Prometheus struct{ Host string } }
	}
}

type receiver struct {
	Protocols map[string]struct {
		Endpoint string
		MaxMiB   int `yaml:"max_recv_msg_size_mib"`
		MaxBytes int `yaml:"max_request_body_size"`
	}
}

type processor struct {
	LimitMiB    int    `yaml:"limit_mib"`
	VerdictTime string `yaml:"verdict_time"`
	Storage     string
}

type exporter struct {
	Queue struct {
		Sizer, Storage string
		Size           int  `yaml:"queue_size"`
		WaitForResult  bool `yaml:"wait_for_result"`
		Batch          struct {
			Sizer     string
			MaxSize   int `yaml:"max_size"`
			Partition struct {
				Keys []string `yaml:"metadata_keys"`
			}
		}
	} `yaml:"sending_queue"`
	Retry struct {
		MaxElapsed string `yaml:"max_elapsed_time"`
	} `yaml:"retry_on_failure"`
	Producer struct {
		MaxBytes int `yaml:"max_message_bytes"`
	}
}

type pipeline struct{ Receivers, Processors, Exporters []string }

func kind(id string) string {
	name, _, _ := strings.Cut(id, "/")
	return name
}

var (
	yamlBlock      = regexp.MustCompile("(?s)```ya?ml\n(.*?)```")
	listenVariable = regexp.MustCompile(`\$\{env:LISTEN_HOST[^}]*\}`)
	// variable matches the innermost ${env:NAME:-default}.
	variable = regexp.MustCompile(`\$\{env:\w+(?::-([^${}]*))?\}`)
)

// shippedConfigs finds every YAML file and every YAML block of a page that has a pipeline.
func shippedConfigs(t *testing.T) map[string]config {
	t.Helper()
	root, configs := os.DirFS(harness.Path(t, ".")), map[string]config{}
	require.NoError(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		// The benchmark's configs measure the processor alone.
		if name := entry.Name(); entry.IsDir() && (strings.ContainsAny(name[:1], "._") || slices.Contains([]string{"bench", "dist", "node_modules", "testdata"}, name)) {
			return fs.SkipDir
		}
		for _, text := range yamlIn(t, root, path) {
			if strings.Contains(text, "pipelines:") {
				text = listenVariable.ReplaceAllString(text, listenHost)
				for variable.MatchString(text) {
					text = variable.ReplaceAllString(text, "$1")
				}
				var c config
				require.NoError(t, yaml.Unmarshal([]byte(text), &c), path)
				for _, taken := configs[path]; taken; _, taken = configs[path] {
					path += "+"
				}
				configs[path] = c
			}
		}
		return nil
	}))
	return configs
}

func yamlIn(t *testing.T, root fs.FS, path string) (texts []string) {
	t.Helper()
	extension := filepath.Ext(path)
	if !slices.Contains([]string{".yaml", ".yml", ".md"}, extension) {
		return nil
	}
	data, err := fs.ReadFile(root, path)
	require.NoError(t, err)
	if extension != ".md" {
		return []string{string(data)}
	}
	for _, block := range yamlBlock.FindAllStringSubmatch(string(data), -1) {
		texts = append(texts, block[1])
	}
	return texts
}

func TestEveryConfigIsSafeUnderLoad(t *testing.T) {
	t.Parallel()
	configs := shippedConfigs(t)
	for _, path := range []string{"config/otlp.yaml", "deploy/kubernetes/collector.yaml", "examples/collector.yaml", "connector/runmetrics/README.md"} {
		require.Contains(t, configs, path)
	}
	for path, c := range configs {
		t.Run(path, func(t *testing.T) {
			c.checkOrder(t)
			for id, e := range c.Exporters {
				if slices.Contains([]string{"otlp", "otlphttp", "otlp_grpc", "otlp_http", "kafka"}, kind(id)) {
					c.checkExporter(t, id, e)
				}
			}
			// A page may show the pipelines alone.
			if len(c.Receivers) > 0 {
				c.checkIntake(t)
			}
		})
	}
}

// fedFromOutside reports whether a pipeline starts at a receiver, and not at a connector.
func (p pipeline) fedFromOutside() bool {
	return slices.ContainsFunc(p.Receivers, func(id string) bool { return kind(id) == "otlp" || kind(id) == "kafka" })
}

func (c config) checkOrder(t *testing.T) {
	t.Helper()
	for id, p := range c.Service.Pipelines {
		if p.fedFromOutside() {
			assert.Equal(t, 0, slices.Index(p.Processors, "memory_limiter"), "place of memory_limiter in %s", id)
		}
		if slices.Contains(p.Exporters, "run_store") {
			assert.Subset(t, []string{"memory_limiter", "run_failure"}, p.Processors, "%s may hold back the answer to a checkpoint", id)
		}
	}
}

func (c config) checkIntake(t *testing.T) {
	t.Helper()
	assert.Positive(t, c.Processors["memory_limiter"].LimitMiB, "limit_mib")
	for _, r := range c.Receivers {
		for name, protocol := range r.Protocols {
			assert.GreaterOrEqual(t, protocol.MaxMiB*mib+protocol.MaxBytes, largestRequest, "largest request over %s", name)
			if readers := c.Service.Telemetry.Metrics.Readers; strings.HasPrefix(protocol.Endpoint, listenHost) && assert.NotEmpty(t, readers) {
				assert.Equal(t, listenHost, readers[0].Pull.Exporter.Prometheus.Host, "host of the collector's own metrics")
			}
		}
	}
	judge, judges := c.Processors["run_failure"]
	if judges {
		assert.Equal(t, "auto", judge.VerdictTime, "verdict_time")
	}
	var signals []string
	for id, p := range c.Service.Pipelines {
		if p.fedFromOutside() {
			signals = append(signals, kind(id))
			assert.Equal(t, judges && kind(id) != "metrics", slices.Contains(p.Processors, "run_failure"), "run_failure in %s", id)
		}
	}
	assert.ElementsMatch(t, []string{"traces", "logs", "metrics"}, signals, "signals that are taken")
}

func (c config) checkExporter(t *testing.T, id string, e exporter) {
	t.Helper()
	queue, batch := e.Queue, e.Queue.Batch
	assert.Equal(t, "bytes", queue.Sizer, "%s: sizer of the queue", id)
	assert.GreaterOrEqual(t, queue.Size, largestRequest, "%s: queue_size", id)
	assert.Equal(t, "bytes", batch.Sizer, "%s: sizer of batches", id)
	assert.Positive(t, batch.MaxSize, "%s: max_size", id)
	assert.LessOrEqual(t, batch.MaxSize, grpcDefault, "%s: max_size", id)
	assert.NotEmpty(t, batch.Partition.Keys, "%s: metadata_keys of batches", id)
	if kind(id) == "kafka" {
		assert.Less(t, batch.MaxSize, e.Producer.MaxBytes, "%s: max_size leaves no room for a record's key", id)
	}
	if !queue.WaitForResult {
		assert.Equal(t, "0s", e.Retry.MaxElapsed, "%s gives up on what it has accepted", id)
	}
	if _, hasDisk := c.Extensions["file_storage"]; hasDisk {
		assert.Equal(t, "file_storage", queue.Storage, "%s: storage", id)
		assert.Equal(t, "file_storage", c.Processors["run_failure"].Storage, "run_failure: storage")
	} else if limit := c.Processors["memory_limiter"].LimitMiB; limit > 0 {
		// A full queue refuses spans after they were judged, and the limiter before.
		assert.LessOrEqual(t, 4*queue.Size, limit*mib, "%s: the limiter would refuse before the queue is full", id)
	}
}
