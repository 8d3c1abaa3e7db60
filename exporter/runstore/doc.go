//go:generate mdatagen metadata.yaml

// Package runstore keeps the latest verdict of each run in SQLite, and serves
// an HTTP API and a triage page.
package runstore
