package runlogs

import (
	"fmt"

	"github.com/runfailure/runfailure/internal/model/report"
)

// Config configures the connector.
type Config struct {
	// Verdicts names the verdicts and reasons to send. Empty means all.
	Verdicts []string `mapstructure:"verdicts"`

	_ struct{} // prevents unkeyed literals
}

// Validate reports a name that is neither a verdict nor a reason.
func (c *Config) Validate() error {
	if _, err := report.ParseSelection(c.Verdicts); err != nil {
		return fmt.Errorf("verdicts: %w", err)
	}
	return nil
}
