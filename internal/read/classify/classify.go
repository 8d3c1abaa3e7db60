// Package classify decides what a call set out to do and how it ended.
package classify

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/expr"
)

// Settings is the user's say in how calls are read.
type Settings struct {
	// ShellAll is set when every failed command has to be redone, not only checks.
	ShellAll bool
	// CheckCommands are regular expressions for further commands that are checks.
	CheckCommands []string
	// FinalTools are globs for further tools that end a run by design.
	FinalTools []string
	Excerpts   bool
	// Tools are tried in order, and the first that matches applies.
	Tools []Rule
}

// Rule overrides what is guessed about the tools that it matches.
type Rule struct {
	// Name is a glob, and so is Service unless it is empty.
	Name, Service string
	// Effect is guessed when it is zero.
	Effect vocab.Effect
	// Target holds dotted paths into the arguments, or "*".
	Target []string
	Group  string
	Once   bool
	// Excerpts overrides Settings.Excerpts unless it is nil.
	Excerpts *bool
	// FailedWhen, OKWhen and TolerateWhen are OTTL conditions.
	FailedWhen, OKWhen, TolerateWhen []string
}

// Classifier is compiled Settings. It is safe for concurrent use, through a Worker for each goroutine.
type Classifier struct {
	shellAll, excerpts bool
	checkCommands      []*regexp.Regexp
	finalTools         []glob.Glob
	rules              []rule
	// byService is set when some rule holds only for some services.
	byService bool
}

type rule struct {
	Rule
	position                         int
	matcher, serviceMatcher          glob.Glob
	failedWhen, okWhen, tolerateWhen expr.Conditions
}

// New compiles settings. Its error names each config key that is wrong.
func New(settings Settings, parser *expr.Parser) (*Classifier, error) {
	c := &Classifier{shellAll: settings.ShellAll, excerpts: settings.Excerpts}
	var errs []error
	for i, source := range settings.CheckCommands {
		pattern, err := regexp.Compile(source)
		if source == "" {
			err = errors.New("must not be empty")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("check_commands[%d]: %w", i, err))
		}
		c.checkCommands = append(c.checkCommands, pattern)
	}
	for i, source := range settings.FinalTools {
		pattern, err := glob.Compile(source)
		if source == "" {
			errs = append(errs, fmt.Errorf("final_tools[%d]: must not be empty", i))
		} else if err != nil {
			errs = append(errs, fmt.Errorf("final_tools[%d]: %q is not a glob: %w", i, source, err))
		}
		c.finalTools = append(c.finalTools, pattern)
	}
	for i, written := range settings.Tools {
		compiled, err := compileRule(fmt.Sprintf("tools[%d]", i), written, parser)
		compiled.position, c.byService = i, c.byService || written.Service != ""
		c.rules, errs = append(c.rules, compiled), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return c, nil
}

func compileRule(key string, written Rule, parser *expr.Parser) (rule, error) {
	compiled := rule{Rule: written}
	var errs []error
	var err error
	if written.Name == "" {
		errs = append(errs, fmt.Errorf("%s.name: must not be empty", key))
	} else if compiled.matcher, err = glob.Compile(written.Name); err != nil {
		errs = append(errs, fmt.Errorf("%s.name: %q is not a glob: %w", key, written.Name, err))
	}
	if compiled.serviceMatcher, err = ServiceGlob(written.Service); err != nil {
		errs = append(errs, fmt.Errorf("%s.service: %q is not a glob: %w", key, written.Service, err))
	}
	for i, path := range written.Target {
		if slices.Contains(strings.Split(path, "."), "") || path != "*" && strings.Contains(path, "*") {
			errs = append(errs, fmt.Errorf(`%s.target[%d]: %q is neither a dotted path, such as space.key, nor "*"`, key, i, path))
		}
	}
	conditions := func(name string, sources []string) expr.Conditions {
		list, err := parser.Conditions(key+"."+name, sources)
		errs = append(errs, err)
		return list
	}
	compiled.failedWhen = conditions("failed_when", written.FailedWhen)
	compiled.okWhen = conditions("ok_when", written.OKWhen)
	compiled.tolerateWhen = conditions("tolerate_when", written.TolerateWhen)
	return compiled, errors.Join(errs...)
}

// ServiceGlob compiles a rule's service. An empty one matches all.
func ServiceGlob(service string) (glob.Glob, error) { return glob.Compile(cmp.Or(service, "*")) }

func (r *rule) matches(service, tool string) bool {
	return tool != "" && r.matcher.Match(tool) && r.serviceMatcher.Match(service)
}

func (c *Classifier) isFinal(tool string) bool {
	return slices.ContainsFunc(c.finalTools, func(pattern glob.Glob) bool { return pattern.Match(tool) })
}

var noRule rule

func (c *Classifier) ruleFor(service, tool string) *rule {
	for i := range c.rules {
		if c.rules[i].matches(service, tool) {
			return &c.rules[i]
		}
	}
	return &noRule
}
