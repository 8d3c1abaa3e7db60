//go:generate mdatagen metadata.yaml

// Package runfailure is a processor that says, for each agent run, what failed
// and whether it was ever redone.
package runfailure
