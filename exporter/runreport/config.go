package runreport

import (
	"errors"
	"fmt"

	"github.com/runfailure/runfailure/internal/model/report"
)

// Format is a way to print verdicts.
type Format string

// The values of Format.
const (
	FormatText  Format = "text"
	FormatJSON  Format = "json"
	FormatJUnit Format = "junit"
)

// Config is the configuration of the run_report exporter.
type Config struct {
	Format Format `mapstructure:"format"`
	// Path is the file to write. Empty means standard output.
	Path string `mapstructure:"path"`
	// Explain lists how each call of the trajectory was read, in text and JUnit.
	Explain bool `mapstructure:"explain"`
	// FailOn names the verdicts and reasons that are test failures in JUnit.
	FailOn []string `mapstructure:"fail_on"`
	// Only names the verdicts and reasons of the runs to print. Empty means all. Totals count every run.
	Only []string `mapstructure:"only"`

	// Prevents unkeyed literals, so that fields can be added.
	_ struct{}
}

// Validate reports every key that has a bad value.
func (c *Config) Validate() error {
	var errs []error
	switch c.Format {
	case FormatText, FormatJSON, FormatJUnit:
	default:
		errs = append(errs, fmt.Errorf("format: %q is not one of text, json, junit", c.Format))
	}
	if _, err := report.ParseSelection(c.FailOn); err != nil {
		errs = append(errs, fmt.Errorf("fail_on: %w", err))
	}
	if _, err := report.ParseSelection(c.Only); err != nil {
		errs = append(errs, fmt.Errorf("only: %w", err))
	}
	return errors.Join(errs...)
}
