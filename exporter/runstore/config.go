package runstore

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"go.opentelemetry.io/collector/config/confighttp"
	"go.opentelemetry.io/collector/config/configoptional"

	"github.com/runfailure/runfailure/internal/model/tenant"
)

// Config configures the run_store exporter.
type Config struct {
	// Server serves the API and the page.
	Server confighttp.ServerConfig `mapstructure:",squash"`
	// AllowedHosts are the names under which the server may be reached, besides
	// localhost, IP addresses and the host of endpoint. "*" allows any.
	AllowedHosts []string `mapstructure:"allowed_hosts"`
	// MetadataKeys must repeat those of the processor. Each request then has to
	// carry them as headers, and reads only that tenant's runs.
	MetadataKeys []string `mapstructure:"metadata_keys"`

	// Path is the SQLite file. It is created, with its directory, if it is missing.
	Path string `mapstructure:"path"`
	// Retention is how long a run is kept after its latest verdict arrived. 0 means forever.
	Retention time.Duration `mapstructure:"retention"`
	// MaxSizeMiB is the size of the file past which the oldest runs go. 0 means no limit.
	MaxSizeMiB uint32 `mapstructure:"max_size_mib"`

	// TraceURL links to a trace viewer, with {trace_id} and {span_id} filled in.
	// Without it the page shows ids only.
	TraceURL string `mapstructure:"trace_url"`
	// ReadOnly refuses deletes and changes of state. Verdicts are still stored.
	ReadOnly bool `mapstructure:"read_only"`
	// Notify announces problems.
	Notify configoptional.Optional[NotifyConfig] `mapstructure:"notify"`

	_ struct{} // prevents unkeyed literals
}

// Validate reports every mistake at once.
func (c *Config) Validate() error {
	errs := []error{tenant.ValidateKeys(c.MetadataKeys)}
	if c.Server.NetAddr.Endpoint == "" {
		errs = append(errs, errors.New("endpoint must not be empty"))
	}
	if c.Path == "" || c.Path == ":memory:" {
		errs = append(errs, errors.New("path must name a file"))
	}
	// A number with no unit is read as nanoseconds, and would empty the store.
	if c.Retention != 0 && c.Retention < time.Second {
		errs = append(errs, fmt.Errorf("retention must be 0 or at least 1s, not %v: write a unit, as in 720h", c.Retention))
	}
	for i, host := range c.AllowedHosts {
		if host == "" || host != "*" && strings.ContainsAny(host, ":/* ") {
			errs = append(errs, fmt.Errorf(`allowed_hosts[%d]: %q must be "*" or a host name, with no scheme or port`, i, host))
		}
	}
	if c.TraceURL != "" {
		link, err := url.Parse(c.TraceURL)
		if err != nil || link.Scheme != "http" && link.Scheme != "https" || !strings.Contains(c.TraceURL, "{trace_id}") {
			errs = append(errs, errors.New("trace_url must be an http or https URL that holds {trace_id}, such as http://localhost:16686/trace/{trace_id}"))
		}
	}
	return errors.Join(errs...)
}
