package runmetrics

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
)

func load(t *testing.T, yaml string) *Config {
	t.Helper()
	retrieved, err := confmap.NewRetrievedFromYAML([]byte(yaml))
	require.NoError(t, err)
	conf, err := retrieved.AsConf()
	require.NoError(t, err)
	config := createDefaultConfig().(*Config)
	require.NoError(t, conf.Unmarshal(config))
	return config
}

func TestEveryKeyLoads(t *testing.T) {
	config := load(t, `{flush_interval: 1m, temporality: delta, max_series: 0, series_expiry: 0s, max_tenants: 3,
		dimensions: [{name: app.entry, values: [web]}]}`)
	require.NoError(t, config.Validate())
	assert.Equal(t, &Config{
		FlushInterval: time.Minute, Temporality: TemporalityDelta, MaxTenants: 3,
		Dimensions: []Dimension{{Name: "app.entry", Values: []string{"web"}}},
	}, config)
}

func TestValidateNamesTheKey(t *testing.T) {
	for yaml, want := range map[string]string{
		"flush_interval: 15":                        "flush_interval must be at least 1ms, got 15ns",
		"temporality: gauge":                        `temporality must be cumulative or delta, got "gauge"`,
		"max_series: -1":                            "max_series must not be negative",
		"series_expiry: 1s":                         "series_expiry must be 0 or at least flush_interval",
		"max_tenants: 0":                            "max_tenants must be at least 1",
		"dimensions: [{values: [a]}]":               "dimensions[0].name is empty",
		"dimensions: [{name: service_name}]":        "would repeat the label service_name",
		"dimensions: [{name: job}]":                 "would repeat the label job",
		"dimensions: [{name: a.b}, {name: a_b}]":    `dimensions[1].name: "a_b" would repeat`,
		"dimensions: [{name: runfailure.coverage}]": "can change between the revisions",
	} {
		assert.ErrorContains(t, load(t, yaml).Validate(), want, yaml)
	}
}
