package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/processor/runfailure"
)

// idleRules says which of the user's rules did nothing for this input, and why.
func idleRules(rules []runfailure.ToolRule, audit *classify.Audit) (warnings []string) {
	for i, rule := range rules {
		use := audit.Use(i)
		earlier := slices.IndexFunc(rules[:i], func(other runfailure.ToolRule) bool {
			return takesIn(other.Name, rule.Name) && takesIn(cmp.Or(other.Service, "*"), cmp.Or(rule.Service, "*"))
		})
		if earlier < 0 && use.Shadowed {
			earlier = use.ShadowedBy
		}
		switch {
		case use.Applied:
			for _, path := range rule.Target {
				if use.SawArguments && !use.Found[path] {
					warnings = append(warnings, fmt.Sprintf("%s: target %q named no argument of any call", describeRule(rules, i), path))
				}
			}
		case earlier >= 0:
			warnings = append(warnings, fmt.Sprintf("%s is shadowed by %s: only the first rule that matches applies", describeRule(rules, i), describeRule(rules, earlier)))
		default:
			warnings = append(warnings, describeRule(rules, i)+" matched no tool in this input")
		}
	}
	return warnings
}

// takesIn reports whether one glob is sure to match all that another does.
func takesIn(outer, inner string) bool {
	// Only a star can stand for another glob's wildcards.
	compiled, err := glob.Compile(outer)
	return outer == inner || err == nil && !strings.ContainsAny(outer, `?[{\`) && !strings.ContainsAny(inner, `[{\`) && compiled.Match(inner)
}

func describeRule(rules []runfailure.ToolRule, i int) string {
	if rules[i].Service == "" {
		return fmt.Sprintf("tools[%d] (%s)", i, rules[i].Name)
	}
	return fmt.Sprintf("tools[%d] (%s, service %s)", i, rules[i].Name, rules[i].Service)
}
