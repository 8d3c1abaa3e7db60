//go:generate mdatagen metadata.yaml

// Package runlogs is a connector that turns verdict spans into log records.
package runlogs
