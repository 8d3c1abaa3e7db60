//go:generate mdatagen metadata.yaml

// Package runreport is the run_report exporter. It prints the verdict spans of
// the run_failure processor as text, JSON lines or JUnit XML.
package runreport
