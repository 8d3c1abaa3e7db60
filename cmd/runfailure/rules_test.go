package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func checkWithRules(t *testing.T, rules string) outcome {
	t.Helper()
	run := Run(Tool("moor_boat", `{"berth":{"id":4}}`, "").Failed("taken"), Tool("call_office", `{}`, ""), Write("a.md"))
	return invoke(t, line(t, 1, run), "check", "--config", writeFile(t, "processors: {run_failure: {tools: ["+rules+"]}}"), "-")
}

func TestCheckWarnsOfIdleRules(t *testing.T) {
	for rules, want := range map[string]string{
		`{name: "moor_*", target: [berth.id]}, {name: "*", target: ["*"]}`: `^$`,
		`{name: moor}`:                          `tools\[0\] \(moor\) matched no tool`,
		`{name: moor_boat, service: other}`:     `tools\[0\] \(moor_boat, service other\) matched no tool`,
		`{name: "moor_*", target: [berth.nr]}`:  `tools\[0\] \(moor_\*\): target "berth.nr" named no argument`,
		`{name: "moor_*"}, {name: "moor_ship"}`: `tools\[1\] \(moor_ship\) is shadowed by tools\[0\]`,
		`{name: "moor_*"}, {name: "*_boat"}`:    `tools\[1\] \(\*_boat\) is shadowed by tools\[0\]`,
		`{name: "a?"}, {name: "a*"}`:            `tools\[1\] \(a\*\) matched no tool`,
	} {
		assert.Regexp(t, want, checkWithRules(t, rules).stderr, rules)
	}
}

func TestARuleHoldsForItsServices(t *testing.T) {
	const ours, lenient = `{name: moor_boat, service: "` + Service + `*"`, `, tolerate_after: [call_office]}`
	for rules, code := range map[string]int{
		ours + `, effect: read}`:                                         0,
		`{name: moor_boat, service: other, effect: read}`:                1,
		`{name: moor_boat, service: other}, ` + ours + lenient:           0,
		ours + `}, {name: moor_boat` + lenient:                           1,
		`{name: moor_boat, service: other` + lenient + `, ` + ours + `}`: 1,
		ours + `}, ` + ours + `}`:                                        2,
		`{name: moor_boat, service: "["}`:                                2,
	} {
		assert.Equal(t, code, checkWithRules(t, rules).code, rules)
	}
}
