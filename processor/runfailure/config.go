package runfailure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/read/intake"
)

// Config configures the processor. The defaults suit most users.
type Config struct {
	// Grace is the quiet that closes a run once its parentless span has arrived.
	Grace time.Duration `mapstructure:"grace"`
	// OrphanGrace is the quiet that closes a run whose top span has a remote or
	// missing parent, or that has a pause open.
	OrphanGrace time.Duration `mapstructure:"orphan_grace"`
	// IdleTimeout is the quiet that closes any run.
	IdleTimeout time.Duration `mapstructure:"idle_timeout"`
	// LateWindow is how long an ended run is remembered after its verdict.
	LateWindow time.Duration `mapstructure:"late_window"`
	// WaitWindow is how long a waiting run is remembered.
	WaitWindow time.Duration `mapstructure:"wait_window"`
	// MaxRunDuration is how long a run may stay open, and how long one that
	// never ended is remembered.
	MaxRunDuration time.Duration `mapstructure:"max_run_duration"`
	// MaxCallsPerRun is the number of calls past which a run's evidence is lost.
	MaxCallsPerRun int `mapstructure:"max_calls_per_run"`
	// MemoryLimitMiB bounds everything that the processor keeps.
	MemoryLimitMiB int `mapstructure:"memory_limit_mib"`

	// Storage names the extension that holds the journal. Nil keeps state in memory only.
	Storage *component.ID `mapstructure:"storage"`
	// MetadataKeys are the client metadata that tell tenants apart.
	MetadataKeys []string `mapstructure:"metadata_keys"`
	// MetadataCardinalityLimit is the most tenants that are judged at one time.
	MetadataCardinalityLimit int `mapstructure:"metadata_cardinality_limit"`

	// RunID is OTTL values. The first that is not empty is a span's run id.
	RunID []string `mapstructure:"run_id"`
	// Ignore is OTTL conditions for spans that are passed on but are not evidence.
	Ignore []string `mapstructure:"ignore"`
	// Tools holds rules for tools. The first that matches applies.
	Tools []ToolRule `mapstructure:"tools"`
	// Shell says which failed commands have to be redone.
	Shell ShellMode `mapstructure:"shell"`
	// CheckCommands is regular expressions for further commands that test, build or deliver.
	CheckCommands []string `mapstructure:"check_commands"`
	// FinalTools is globs for further tools that end a run by design.
	FinalTools []string `mapstructure:"final_tools"`
	// HiddenTargets says what a later success proves when arguments were not recorded.
	HiddenTargets HiddenTargets `mapstructure:"hidden_targets"`

	// Annotate says which call spans get the runfailure.call.* attributes. Empty means all.
	Annotate Annotate `mapstructure:"annotate"`
	// MarkErrors turns the spans of failed calls red, by giving them status Error.
	MarkErrors bool `mapstructure:"mark_errors"`
	// CopyAttributes are copied from the top span to the verdict span.
	CopyAttributes []string `mapstructure:"copy_attributes"`
	// VerdictTime says which moment of its run a verdict span is dated at. Empty means the start.
	VerdictTime VerdictTime `mapstructure:"verdict_time"`
	// MaxEvidence is the most failures that a verdict lists.
	MaxEvidence int `mapstructure:"max_evidence"`
	// MaxTrajectory is the most calls that a verdict lists. Zero lists none.
	MaxTrajectory int `mapstructure:"max_trajectory"`
	// Excerpts lets targets and the first lines of error messages into verdicts.
	Excerpts bool `mapstructure:"excerpts"`
	// OmitAgentNames keeps the names of agents out of verdicts.
	OmitAgentNames bool `mapstructure:"omit_agent_names"`

	// prevent unkeyed literal initialization
	_ struct{}
}

// ToolRule overrides what the processor guesses about some tools.
type ToolRule struct {
	// Name is a glob. For a generic wrapper it matches the tool inside.
	Name string `mapstructure:"name"`
	// Service is a glob of the services that the rule holds for. Empty means all.
	Service string `mapstructure:"service"`
	// Effect is guessed from the tool's arguments and name when empty.
	Effect Effect `mapstructure:"effect"`
	// Target is dotted paths into the arguments; "*" is every argument.
	Target []string `mapstructure:"target"`
	// Group names tools whose calls can redo each other.
	Group string `mapstructure:"group"`
	// Once fails a run in which the tool succeeds twice on one target.
	Once bool `mapstructure:"once"`
	// FailedWhen is OTTL conditions that make a call a failure.
	FailedWhen []string `mapstructure:"failed_when"`
	// OKWhen is OTTL conditions that make a call a success, whatever else it shows.
	OKWhen []string `mapstructure:"ok_when"`
	// TolerateWhen is OTTL conditions under which a failure need not be redone.
	TolerateWhen []string `mapstructure:"tolerate_when"`
	// TolerateAfter is globs of tools whose later success does the same.
	TolerateAfter []string `mapstructure:"tolerate_after"`
	// Excerpts overrides Config.Excerpts unless it is nil.
	Excerpts *bool `mapstructure:"excerpts"`

	// prevent unkeyed literal initialization
	_ struct{}
}

// Effect is what a tool does to the world.
type Effect string

// The values of Effect.
const (
	EffectRead  Effect = "read"
	EffectWrite Effect = "write"
	EffectShell Effect = "shell"
)

// ShellMode says which failed commands have to be redone.
type ShellMode string

// The values of ShellMode.
const (
	// ShellModeChecks is only those that test, build or deliver.
	ShellModeChecks ShellMode = "checks"
	ShellModeAll    ShellMode = "all"
)

// HiddenTargets says what a later success of the same tool proves when a target is hidden.
type HiddenTargets string

// The values of HiddenTargets.
const (
	// HiddenTargetsUnverified takes it to prove nothing.
	HiddenTargetsUnverified HiddenTargets = "unverified"
	// HiddenTargetsSameTool takes it as a redo.
	HiddenTargetsSameTool HiddenTargets = "same_tool"
)

// Annotate says which call spans get the runfailure.call.* attributes.
type Annotate string

// The values of Annotate.
const (
	AnnotateAll Annotate = "all"
	// AnnotateFailures is the calls whose outcome is not ok.
	AnnotateFailures Annotate = "failures"
	AnnotateNone     Annotate = "none"
)

// VerdictTime says which moment of its run a verdict span is dated at.
type VerdictTime string

// The values of VerdictTime.
const (
	VerdictTimeStart VerdictTime = "start"
	VerdictTimeEnd   VerdictTime = "end"
	// VerdictTimeAuto is the end of a run of over 10 minutes, as some backends drop old spans.
	VerdictTimeAuto VerdictTime = "auto"
)

// These keep sums of timers, and the limit in bytes, from overflowing.
const (
	maxDuration       = 10 * 365 * 24 * time.Hour
	maxMemoryLimitMiB = 1 << 20
	maxCount          = 1 << 30
)

// Validate reports every setting that is wrong, by its key.
func (c *Config) Validate() error {
	_, judgeErr := c.judgeSettings()
	settings, effectErr := c.intakeSettings()
	_, intakeErr := intake.New(settings, component.TelemetrySettings{Logger: zap.NewNop()})
	return errors.Join(
		timer("grace", c.Grace, 0),
		timer("orphan_grace", c.OrphanGrace, 0),
		timer("idle_timeout", c.IdleTimeout, time.Millisecond),
		timer("late_window", c.LateWindow, 0),
		timer("wait_window", c.WaitWindow, 0),
		timer("max_run_duration", c.MaxRunDuration, time.Millisecond),
		within("max_calls_per_run", c.MaxCallsPerRun, 1, maxCount),
		within("memory_limit_mib", c.MemoryLimitMiB, 1, maxMemoryLimitMiB),
		within("metadata_cardinality_limit", c.MetadataCardinalityLimit, 1, maxCount),
		within("max_evidence", c.MaxEvidence, 0, maxCount),
		within("max_trajectory", c.MaxTrajectory, 0, maxCount),
		oneOf("shell", c.Shell, ShellModeChecks, ShellModeAll),
		oneOf("hidden_targets", c.HiddenTargets, HiddenTargetsUnverified, HiddenTargetsSameTool),
		oneOf("annotate", cmp.Or(c.Annotate, AnnotateAll), AnnotateAll, AnnotateFailures, AnnotateNone),
		oneOf("verdict_time", cmp.Or(c.VerdictTime, VerdictTimeStart), VerdictTimeStart, VerdictTimeEnd, VerdictTimeAuto),
		tenant.ValidateKeys(c.MetadataKeys),
		effectErr, judgeErr, intakeErr,
	)
}

// timer catches a number with no unit, which the collector reads as nanoseconds.
func timer(key string, value, least time.Duration) error {
	if 0 < value && value < time.Millisecond {
		return fmt.Errorf("%s is %v, which is too short: write a unit, as in 30s", key, value)
	}
	return within(key, value, least, maxDuration)
}

func within[T int | time.Duration](key string, value, least, most T) error {
	switch {
	case value < least:
		return fmt.Errorf("%s must be at least %v, not %v", key, least, value)
	case value > most:
		return fmt.Errorf("%s must be at most %v, not %v", key, most, value)
	default:
		return nil
	}
}

func oneOf[T ~string](key string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = string(word)
	}
	last := len(words) - 1
	return fmt.Errorf("%s must be %s or %s, not %q", key, strings.Join(words[:last], ", "), words[last], value)
}
