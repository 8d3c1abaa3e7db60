package runmetrics

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/runfailure/runfailure/connector/runmetrics/internal/series"
	"github.com/runfailure/runfailure/internal/wire"
)

// Temporality says what the value of a data point covers.
type Temporality string

// The values of Temporality.
const (
	// TemporalityCumulative sends every series at every flush, with its total.
	TemporalityCumulative Temporality = "cumulative"
	// TemporalityDelta sends what was added since the last accepted flush.
	TemporalityDelta Temporality = "delta"
)

// Config configures the connector.
type Config struct {
	// FlushInterval is the time between two exports.
	FlushInterval time.Duration `mapstructure:"flush_interval"`
	Temporality   Temporality   `mapstructure:"temporality"`
	// MaxSeries caps the label sets of one metric of one tenant. Further counts
	// go to overflow series. Zero means no cap.
	MaxSeries int `mapstructure:"max_series"`
	// SeriesExpiry is how long a series is kept without a new count. Zero means forever.
	SeriesExpiry time.Duration `mapstructure:"series_expiry"`
	// MaxTenants caps the tenants that have series at one time. The verdicts of
	// further ones are not counted.
	MaxTenants int `mapstructure:"max_tenants"`
	// Dimensions are extra labels for every metric.
	Dimensions []Dimension `mapstructure:"dimensions"`

	_ struct{} // prevents unkeyed literals
}

// Dimension makes a label of an attribute.
type Dimension struct {
	// Name is an attribute in the processor's copy_attributes, or else one of the resource.
	Name string `mapstructure:"name"`
	// Values is a closed list: any other value becomes "other". Empty allows all.
	Values []string `mapstructure:"values"`

	_ struct{} // prevents unkeyed literals
}

// Validate reports every setting that is out of range.
func (c *Config) Validate() error {
	var errs []error
	if c.FlushInterval < time.Millisecond {
		errs = append(errs, fmt.Errorf("flush_interval must be at least 1ms, got %s", c.FlushInterval))
	}
	if c.Temporality != TemporalityCumulative && c.Temporality != TemporalityDelta {
		errs = append(errs, fmt.Errorf("temporality must be %s or %s, got %q", TemporalityCumulative, TemporalityDelta, c.Temporality))
	}
	if c.MaxSeries < 0 {
		errs = append(errs, fmt.Errorf("max_series must not be negative, got %d", c.MaxSeries))
	}
	if c.SeriesExpiry != 0 && c.SeriesExpiry < c.FlushInterval {
		errs = append(errs, fmt.Errorf("series_expiry must be 0 or at least flush_interval (%s), got %s", c.FlushInterval, c.SeriesExpiry))
	}
	if c.MaxTenants < 1 {
		errs = append(errs, fmt.Errorf("max_tenants must be at least 1, got %d", c.MaxTenants))
	}
	return errors.Join(append(errs, validateDimensions(c.Dimensions))...)
}

func validateDimensions(dimensions []Dimension) error {
	// Prometheus sets these three itself.
	taken := map[string]bool{"job": true, "instance": true, "le": true}
	for _, label := range series.ReservedLabels() {
		taken[series.PrometheusLabel(label)] = true
	}
	var errs []error
	for i, dimension := range dimensions {
		label := series.PrometheusLabel(dimension.Name)
		switch {
		case dimension.Name == "":
			errs = append(errs, fmt.Errorf("dimensions[%d].name is empty", i))
		case strings.HasPrefix(dimension.Name, wire.Prefix):
			errs = append(errs, fmt.Errorf("dimensions[%d].name: %q can change between the revisions of a run, so it cannot be a label", i, dimension.Name))
		case taken[label]:
			errs = append(errs, fmt.Errorf("dimensions[%d].name: %q would repeat the label %s", i, dimension.Name, label))
		}
		taken[label] = true
	}
	return errors.Join(errs...)
}
