package render

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

const suiteName = "runfailure"

// suite is a JUnit document. The totals come first in it, so the cases wait in a temporary file until Close.
type suite struct {
	out   io.Writer
	cases *spool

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

type remark struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func newSuite(out io.Writer) (*suite, error) {
	cases, err := newSpool()
	return &suite{out: out, cases: cases}, err
}

// add counts a case in the totals, whether or not it is listed.
func (s *suite) add(element *testCase, listed bool) (Withdraw, error) {
	total := &s.passed
	switch {
	case element.Failure != nil:
		total = &s.failed
	case element.Skipped != nil:
		total = &s.skipped
	}
	if !listed {
		*total++
		return func() error { *total--; return nil }, nil
	}
	encoded, err := xml.MarshalIndent(element, indent+indent, indent)
	if err != nil {
		return nil, &UnprintableError{err}
	}
	entry, err := s.cases.add(append(encoded, '\n'))
	if err != nil {
		return nil, err
	}
	*total++
	return func() error { *total--; return s.cases.remove(entry) }, nil
}

func (s *suite) Close() error {
	totals := fmt.Sprintf(`name=%q tests="%d" failures="%d" errors="0"`, suiteName, s.passed+s.failed+s.skipped, s.failed)
	out := bufio.NewWriter(s.out)
	fmt.Fprintf(out, "%s<testsuites %s>\n  <testsuite %s skipped=\"%d\">\n", xml.Header, totals, totals, s.skipped)
	err := s.cases.copyTo(out)
	fmt.Fprint(out, "  </testsuite>\n</testsuites>\n")
	return errors.Join(err, out.Flush(), s.cases.close())
}
