package runstore

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
)

func load(t *testing.T, yaml string) (*Config, error) {
	t.Helper()
	retrieved, err := confmap.NewRetrievedFromYAML([]byte(yaml))
	require.NoError(t, err)
	conf, err := retrieved.AsConf()
	require.NoError(t, err)
	config := createDefaultConfig().(*Config)
	if err := conf.Unmarshal(config); err != nil {
		return nil, err
	}
	return config, confmap.Validate(config)
}

func TestEmptyConfigBindsLoopback(t *testing.T) {
	config, err := load(t, `{}`)
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1:4319", config.Server.NetAddr.Endpoint)
	assert.Equal(t, 168*time.Hour, config.Retention)
	assert.NotZero(t, config.MaxSizeMiB)
}

func TestConfigMixesOwnKeysWithTheServers(t *testing.T) {
	config, err := load(t, `{path: a.db, retention: 1h, max_size_mib: 5, endpoint: "localhost:1", tls: {cert_file: c.pem, key_file: k.pem},
		allowed_hosts: [runs.example], metadata_keys: [x-tenant], trace_url: "https://ui.example/{trace_id}?span={span_id}"}`)
	require.NoError(t, err)
	assert.Equal(t, "a.db", config.Path)
	assert.Equal(t, time.Hour, config.Retention)
	assert.Equal(t, "localhost:1", config.Server.NetAddr.Endpoint)
	assert.Equal(t, "c.pem", config.Server.TLS.Get().CertFile)
	assert.Equal(t, []string{"x-tenant"}, config.MetadataKeys)
}

func TestBadConfigNamesTheKey(t *testing.T) {
	for yaml, key := range map[string]string{
		`endpoint: ""`:                       "endpoint",
		`path: ""`:                           "path",
		`path: ":memory:"`:                   "path",
		`retention: 30`:                      "retention must be 0 or at least 1s, not 30ns",
		`retention: -1h`:                     "retention",
		`max_size_mib: -1`:                   "max_size_mib",
		`metadata_keys: [a, A]`:              "metadata_keys[1]",
		`allowed_hosts: ["runs:4319"]`:       "allowed_hosts[0]",
		`allowed_hosts: ["*.example"]`:       "allowed_hosts[0]",
		`trace_url: "http://ui.example/"`:    "trace_url",
		`trace_url: "javascript:{trace_id}"`: "trace_url",
		`notify: {format: slack}`:            "notify: endpoint must be",
		`notify: {endpoint: "http://hooks.example", format: xml}`:    `format: "xml"`,
		`notify: {endpoint: "http://hooks.example", page_url: runs}`: "page_url",
		`notify: {endpoint: "http://hooks.example", timeout: 0s}`:    "timeout",
		`sending_queue: {enabled: true}`:                             "sending_queue",
	} {
		_, err := load(t, yaml)
		assert.ErrorContains(t, err, key, yaml)
	}
}
