package runfailure

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gobwas/glob"
	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

func (c *Config) intakeSettings() (intake.Settings, error) {
	var errs []error
	rules := make([]classify.Rule, len(c.Tools))
	for i, tool := range c.Tools {
		rules[i] = classify.Rule{
			Name: tool.Name, Service: tool.Service, Target: tool.Target, Group: tool.Group, Once: tool.Once, Excerpts: tool.Excerpts,
			FailedWhen: tool.FailedWhen, OKWhen: tool.OKWhen, TolerateWhen: tool.TolerateWhen,
		}
		var err error
		if rules[i].Effect, err = vocab.Parse[vocab.Effect](string(tool.Effect)); err != nil {
			errs = append(errs, fmt.Errorf("tools[%d].effect: %w", i, err))
		}
	}
	return intake.Settings{
		RunID: c.RunID, Ignore: c.Ignore, CopyAttributes: c.CopyAttributes, Annotate: c.Annotate.forIntake(),
		MarkErrors: c.MarkErrors, OmitAgentNames: c.OmitAgentNames,
		Classify: classify.Settings{
			ShellAll: c.Shell == ShellModeAll, CheckCommands: c.CheckCommands, FinalTools: c.FinalTools, Excerpts: c.Excerpts, Tools: rules,
		},
	}, errors.Join(errs...)
}

func (c *Config) judgeSettings() (judge.Settings, error) {
	settings := judge.Settings{
		MaxEvidence: c.MaxEvidence, MaxTrajectory: c.MaxTrajectory,
		TrustHiddenTargets: c.HiddenTargets == HiddenTargetsSameTool,
	}
	var errs []error
	for i, tool := range c.Tools {
		if slices.ContainsFunc(c.Tools[:i], func(earlier ToolRule) bool { return earlier.Name == tool.Name && earlier.Service == tool.Service }) {
			errs = append(errs, fmt.Errorf("tools[%d].name: %q never applies, as an earlier rule has the same name", i, tool.Name))
		}
		tolerates := slices.ContainsFunc(c.Tools, func(other ToolRule) bool { return other.Name == tool.Name && len(other.TolerateAfter) > 0 })
		var globs []glob.Glob
		for j, pattern := range tool.TolerateAfter {
			compiled, err := glob.Compile(pattern)
			if err != nil {
				errs = append(errs, fmt.Errorf("tools[%d].tolerate_after[%d]: %w", i, j, err))
			}
			globs = append(globs, compiled)
		}
		// A bad glob is reported with the rest of its rule.
		if service, err := classify.ServiceGlob(tool.Service); err == nil && tolerates {
			settings.Tolerations = append(settings.Tolerations, judge.Toleration{
				Rule: tool.Name, InService: service.Match,
				After: func(name string) bool {
					return slices.ContainsFunc(globs, func(g glob.Glob) bool { return g.Match(name) })
				},
			})
		}
	}
	return settings, errors.Join(errs...)
}

func (c *Config) trackerSettings() (tracker.Settings, error) {
	rules, err := c.judgeSettings()
	version, versionErr := c.rulesVersion()
	return tracker.Settings{
		Grace: c.Grace, OrphanGrace: c.OrphanGrace, IdleTimeout: c.IdleTimeout,
		LateWindow: c.LateWindow, WaitWindow: c.WaitWindow, MaxRunDuration: c.MaxRunDuration,
		MaxCallsPerRun: c.MaxCallsPerRun, Rules: version,
		MaxMemory: int64(c.MemoryLimitMiB) << 20, Judge: rules, DateAtEnd: c.VerdictTime.atEnd,
	}, errors.Join(err, versionErr)
}

// builtInRules must go up with any release that hashes some call's target differently.
const builtInRules = 2

// rulesVersion changes with the settings that decide what a call's target is.
func (c *Config) rulesVersion() (record.Rules, error) {
	type targetRule struct {
		Name, Service, Group string
		Target               []string
		Effect               Effect
	}
	rules := make([]targetRule, len(c.Tools))
	for i, tool := range c.Tools {
		rules[i] = targetRule{tool.Name, tool.Service, tool.Group, tool.Target, tool.Effect}
	}
	text, err := json.Marshal([]any{builtInRules, rules, c.Shell, c.CheckCommands})
	// Each call stores it, so it is kept to three bytes.
	const bits = 21
	return record.Rules(max(1, xxh3.Hash(text)>>(64-bits))), err
}

func (a Annotate) forIntake() intake.Annotate {
	switch a {
	case AnnotateFailures:
		return intake.AnnotateFailures
	case AnnotateNone:
		return intake.AnnotateNone
	default:
		return intake.AnnotateAll
	}
}

const longRun = 10 * time.Minute

func (v VerdictTime) atEnd(lasted time.Duration) bool {
	return v == VerdictTimeEnd || v == VerdictTimeAuto && lasted > longRun
}
