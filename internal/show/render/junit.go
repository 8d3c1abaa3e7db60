package render

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// JUnitSettings adjusts the JUnit format.
type JUnitSettings struct {
	// FailOn selects the runs that are test failures.
	FailOn  report.Selection
	Explain bool
}

// NewJUnit returns a Printer that writes a test case a run. The totals come
// first in the document, so the cases wait in a temporary file until Close.
func NewJUnit(out io.Writer, settings JUnitSettings) (Printer, error) {
	cases, err := newSpool()
	if err != nil {
		return nil, err
	}
	return &junit{out: out, settings: settings, cases: cases}, nil
}

type junit struct {
	out      io.Writer
	settings JUnitSettings
	cases    *spool

	passed, failed, skipped int64
}

type testCase struct {
	XMLName    xml.Name    `xml:"testcase"`
	ClassName  string      `xml:"classname,attr"`
	Name       string      `xml:"name,attr"`
	Time       string      `xml:"time,attr"`
	Properties *properties `xml:"properties"`
	Failure    *remark     `xml:"failure"`
	Skipped    *remark     `xml:"skipped"`
	Output     string      `xml:"system-out,omitempty"`
}

type properties struct {
	All []property `xml:"property"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// propertiesOf is nil for a run with no attributes.
func propertiesOf(r *report.Report) *properties {
	if len(r.Attributes) == 0 {
		return nil
	}
	var p properties
	for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
		p.All = append(p.All, property{Escape(name), Escape(r.Attributes[name])})
	}
	return &p
}

type remark struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func (j *junit) Print(r *report.Report) (Withdraw, error) {
	lines := describe(r)
	if j.settings.Explain {
		lines = append(lines, explainCalls(r.Trajectory)...)
	}
	judgement := r.Verdict.String() + "/" + r.Reason.String()
	summary := Escape(r.Summary)
	element := testCase{
		ClassName:  cmp.Or(join("/", Escape(r.Tenant), owner(r)), "runfailure"),
		Name:       Escape(r.Run.ID),
		Time:       fmt.Sprintf("%.3f", r.Run.Duration),
		Properties: propertiesOf(r),
		Output:     join("\n", append([]string{judgement}, lines...)...),
	}
	total := &j.passed
	switch {
	case j.settings.FailOn.Matches(r):
		total = &j.failed
		element.Failure, element.Output = &remark{judgement, summary, strings.Join(lines, "\n")}, ""
	case r.Verdict != vocab.VerdictClean && r.Verdict != vocab.VerdictRecovered:
		total = &j.skipped
		element.Skipped = &remark{Message: judgement + ": " + summary}
	}

	encoded, err := xml.MarshalIndent(element, indent+indent, indent)
	if err != nil {
		return nil, &UnprintableError{err}
	}
	entry, err := j.cases.add(append(encoded, '\n'))
	if err != nil {
		return nil, err
	}
	*total++
	return func() error { *total--; return j.cases.remove(entry) }, nil
}

func (j *junit) Close() error {
	totals := fmt.Sprintf(`name="runfailure" tests="%d" failures="%d" errors="0"`, j.passed+j.failed+j.skipped, j.failed)
	out := bufio.NewWriter(j.out)
	fmt.Fprintf(out, "%s<testsuites %s>\n  <testsuite %s skipped=\"%d\">\n", xml.Header, totals, totals, j.skipped)
	err := j.cases.copyTo(out)
	fmt.Fprint(out, "  </testsuite>\n</testsuites>\n")
	return errors.Join(err, out.Flush(), j.cases.close())
}
