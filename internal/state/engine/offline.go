package engine

import "go.opentelemetry.io/collector/component"

// OfflineHost makes a processor that is started with it run without timers, storage
// or a memory limit. It then gives each run one verdict, at shutdown.
type OfflineHost struct{}

// GetExtensions implements component.Host.
func (OfflineHost) GetExtensions() map[component.ID]component.Component { return nil }
