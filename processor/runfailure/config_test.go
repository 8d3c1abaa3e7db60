package runfailure

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/confmaptest"
)

func TestEveryKeyIsRead(t *testing.T) {
	file, err := confmaptest.LoadConf("testdata/config.yaml")
	require.NoError(t, err)
	section, err := file.Sub("run_failure")
	require.NoError(t, err)
	config := createDefaultConfig().(*Config)
	require.NoError(t, section.Unmarshal(config))
	require.NoError(t, config.Validate())

	assert.Equal(t, &Config{
		Grace: time.Second, OrphanGrace: 2 * time.Second, IdleTimeout: 3 * time.Second,
		LateWindow: 4 * time.Second, WaitWindow: 5 * time.Second, MaxRunDuration: 6 * time.Second,
		MaxCallsPerRun: 7, MemoryLimitMiB: 8,
		Storage:      new(component.MustNewIDWithName("file_storage", "runs")),
		MetadataKeys: []string{"x-tenant"}, MetadataCardinalityLimit: 9,
		RunID:  []string{`span.attributes["workflow.id"]`},
		Ignore: []string{`span.name == "chat title-generator"`},
		Shell:  ShellModeAll, CheckCommands: []string{"^just ci"}, HiddenTargets: HiddenTargetsSameTool,
		Annotate: AnnotateFailures, MarkErrors: true, CopyAttributes: []string{"app.entry_source"},
		VerdictTime: VerdictTimeAuto, MaxEvidence: 10, MaxTrajectory: 11, Excerpts: true, OmitAgentNames: true,
		Tools: []ToolRule{{
			Name: "create_*", Effect: EffectWrite, Target: []string{"title", "space.key"}, Group: "documents", Once: true,
			FailedWhen:    []string{`span.attributes["app.code"] > 0`},
			OKWhen:        []string{`span.attributes["app.code"] == 409`},
			TolerateWhen:  []string{`span.attributes["app.code"] == 404`},
			TolerateAfter: []string{"transfer_to_human"}, Excerpts: new(false),
		}},
	}, config)
}

func parseConfig(t *testing.T, yaml string) *Config {
	t.Helper()
	retrieved, err := confmap.NewRetrievedFromYAML([]byte(yaml))
	require.NoError(t, err)
	section, err := retrieved.AsConf()
	require.NoError(t, err)
	config := createDefaultConfig().(*Config)
	require.NoError(t, section.Unmarshal(config))
	return config
}

func TestValidateNamesTheKey(t *testing.T) {
	for yaml, want := range map[string]string{
		`grace: -1s`:                                "grace must be at least 0s",
		`late_window: 120`:                          "late_window is 120ns, which is too short: write a unit",
		`idle_timeout: 0s`:                          "idle_timeout must be at least 1ms",
		`wait_window: 100000h`:                      "wait_window must be at most",
		`max_calls_per_run: 0`:                      "max_calls_per_run must be at least 1",
		`memory_limit_mib: 0`:                       "memory_limit_mib must be at least 1",
		`max_evidence: -1`:                          "max_evidence must be at least 0",
		`shell: some`:                               `shell must be checks or all, not "some"`,
		`annotate: some`:                            `annotate must be all, failures or none, not "some"`,
		`hidden_targets: guess`:                     "hidden_targets must be unverified or same_tool",
		`metadata_keys: [a, A]`:                     "metadata_keys[1]",
		`run_id: ['span.nothing']`:                  "run_id[0]",
		`ignore: ['true', '1 +']`:                   "ignore[1]",
		`check_commands: ['(']`:                     "check_commands[0]",
		`final_tools: ['[']`:                        "final_tools[0]",
		`tools: [{effect: read}]`:                   "tools[0].name",
		`tools: [{name: a}, {name: a}]`:             "tools[1].name",
		`tools: [{name: a, effect: erase}]`:         "tools[0].effect",
		`tools: [{name: a, ok_when: ['?']}]`:        "tools[0].ok_when[0]",
		`tools: [{name: a, tolerate_after: ['[']}]`: "tools[0].tolerate_after[0]",
	} {
		t.Run(yaml, func(t *testing.T) { assert.ErrorContains(t, parseConfig(t, yaml).Validate(), want) })
	}
}

func TestValidateReportsAllErrorsTogether(t *testing.T) {
	err := parseConfig(t, "{grace: -1s, shell: some}").Validate()
	assert.ErrorContains(t, err, "grace")
	assert.ErrorContains(t, err, "shell")
}
