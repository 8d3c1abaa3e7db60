//go:generate mdatagen metadata.yaml

// Package runmetrics is a connector that turns verdict spans into metrics.
package runmetrics
