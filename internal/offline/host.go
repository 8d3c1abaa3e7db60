// Package offline lets `runfailure check` tell the processor that it reads
// files, not live traffic.
package offline

import "go.opentelemetry.io/collector/component"

// Host makes a processor that is started with it run without timers, storage
// or a memory limit. It then gives each run one verdict, at shutdown.
type Host struct{}

// GetExtensions implements component.Host.
func (Host) GetExtensions() map[component.ID]component.Component { return nil }
