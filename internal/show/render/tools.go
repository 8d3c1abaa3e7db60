package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxToolRows bounds the table, since a model can invent names.
const maxToolRows = 1000

// toolTable collects each way in which a tool was read.
type toolTable struct {
	rows     map[toolRow]struct{}
	overflow bool
	// example is the tool that the sample rule is written for.
	example string
}

type toolRow struct{ name, effect, effectFrom, target, rule string }

func (t *toolTable) add(calls []report.Call) {
	if t.rows == nil {
		t.rows = map[toolRow]struct{}{}
	}
	for i := range calls {
		call := &calls[i]
		if call.Kind != vocab.CallKindTool {
			continue
		}
		row := toolRow{call.Name, call.Effect.String(), "guessed", target(call), call.Rule}
		if call.EffectByRule {
			row.effectFrom = "rule"
		}
		if len(t.rows) < maxToolRows {
			t.rows[row] = struct{}{}
		} else if _, listed := t.rows[row]; !listed {
			t.overflow = true
		}
		if t.example == "" && call.Resolution == vocab.ResolutionUnresolved {
			t.example = call.Name
		}
	}
}

func (t *toolTable) String() string {
	if len(t.rows) == 0 {
		return ""
	}
	rows := [][]string{{"TOOL", "EFFECT", "EFFECT FROM", "TARGET", "RULE"}}
	for row := range maps.Keys(t.rows) {
		rows = append(rows, []string{row.name, row.effect, row.effectFrom, row.target, row.rule})
	}
	slices.SortFunc(rows[1:], slices.Compare)
	lines := table(rows)
	if t.overflow {
		lines = append(lines, fmt.Sprintf("Only %d rows are listed", maxToolRows))
	}
	example := strconv.Quote(cmp.Or(t.example, rows[1][0]))
	return "Tools seen\n" + indent + strings.Join(lines, "\n"+indent) + "\n" + fmt.Sprintf(sampleRule, example)
}

const sampleRule = `
To have a tool read differently, put this in a file for --config, and uncomment the lines that you need:
  processors:
    run_failure:
      # check_commands: ['^just ci']  # more shell commands that are checks, and must be redone
      # hidden_targets: same_tool     # any later success redoes a failure whose target is hidden
      tools:
        - name: %s  # a glob; the first match wins
          # effect: read              # read (need not be redone), write or shell
          # target: [path]            # the arguments that a redo must repeat
          # group: files              # tools of one group redo each other
          # failed_when: ['span.attributes["app.code"] > 0']  # also ok_when, tolerate_when
          # tolerate_after: [transfer_to_human]

`
