package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// JUnitSettings adjusts the JUnit format.
type JUnitSettings struct {
	// FailOn selects the runs that are test failures.
	FailOn report.Selection
	// Only, unless it is empty, selects the runs that are listed.
	Only    report.Selection
	Explain bool
}

// NewJUnit returns a Printer that writes a test case a run.
func NewJUnit(out io.Writer, settings JUnitSettings) (Printer, error) {
	suite, err := newSuite(out)
	if err != nil {
		return nil, err
	}
	return &junit{suite, settings}, nil
}

type junit struct {
	*suite
	settings JUnitSettings
}

// propertiesOf is nil for a run with no attributes.
func propertiesOf(r *report.Report) *properties {
	var p properties
	for name, value := range attributes(r) {
		p.All = append(p.All, property{name, value})
	}
	if p.All == nil {
		return nil
	}
	return &p
}

func (j *junit) Print(r *report.Report) (Withdraw, error) {
	lines := describe(r)
	if j.settings.Explain {
		lines = append(lines, explain(r)...)
	}
	judgement := r.Verdict.String() + "/" + r.Reason.String()
	summary := Escape(r.Summary)
	element := testCase{
		ClassName:  cmp.Or(join("/", Escape(r.Tenant), owner(r)), suiteName),
		Name:       Escape(r.Run.ID),
		Time:       fmt.Sprintf("%.3f", r.Run.Duration),
		Properties: propertiesOf(r),
		Output:     join("\n", append([]string{judgement}, lines...)...),
	}
	switch {
	case j.settings.FailOn.Matches(r):
		element.Failure, element.Output = &remark{judgement, summary, strings.Join(lines, "\n")}, ""
	case r.Verdict != vocab.VerdictClean && r.Verdict != vocab.VerdictRecovered:
		element.Skipped = &remark{Message: judgement + ": " + summary}
	}
	return j.add(&element, shows(j.settings.Only, r))
}
