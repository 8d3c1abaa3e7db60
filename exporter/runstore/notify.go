package runstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/confighttp"

	"github.com/runfailure/runfailure/exporter/runstore/internal/notify"
)

// NotifyFormat is "json" or "slack".
type NotifyFormat = notify.Format

// NotifyConfig says where to post when a problem is new or has regressed.
type NotifyConfig struct {
	Client confighttp.ClientConfig `mapstructure:",squash"`
	Format NotifyFormat            `mapstructure:"format"`
	// PageURL is the address of the triage page in a notice's link. By default it is the store's endpoint.
	PageURL string `mapstructure:"page_url"`

	_ struct{} // prevents unkeyed literals
}

// Validate does not repeat the endpoint, which may be a secret.
func (c *NotifyConfig) Validate() error {
	var errs []error
	if !isWebURL(c.Client.Endpoint) {
		errs = append(errs, errors.New("endpoint must be an http or https URL"))
	}
	if c.Format != notify.FormatJSON && c.Format != notify.FormatSlack {
		errs = append(errs, fmt.Errorf("format: %q is neither json nor slack", c.Format))
	}
	if c.PageURL != "" && !isWebURL(c.PageURL) {
		errs = append(errs, errors.New("page_url must be an http or https URL, such as https://runs.example.com"))
	}
	if c.Client.Timeout <= 0 {
		errs = append(errs, errors.New("timeout must be above 0, or one receiver that hangs would end all notices"))
	}
	return errors.Join(errs...)
}

func isWebURL(text string) bool {
	link, err := url.Parse(text)
	return err == nil && (link.Scheme == "http" || link.Scheme == "https") && link.Host != ""
}

// startNotifier does nothing without notify. The notifier lives as long as running.
func (e *storeExporter) startNotifier(running context.Context, host component.Host, address string) error {
	config := e.config.Notify.Get()
	if config == nil {
		return nil
	}
	client, err := config.Client.ToClient(running, host.GetExtensions(), e.telemetry)
	if err != nil {
		return fmt.Errorf("notify: %w", err)
	}
	own := url.URL{Scheme: "http", Host: address}
	if e.config.Server.TLS.HasValue() {
		own.Scheme = "https"
	}
	notifier := notify.Notifier{
		DB: e.store.DB, Client: client, Endpoint: config.Client.Endpoint, Format: config.Format,
		PageURL: cmp.Or(config.PageURL, own.String()), Clock: e.store.Clock, Logger: e.telemetry.Logger,
	}
	stored := e.store.DB.KeepNotices()
	e.background.Go(func() { notifier.Run(running, stored) })
	return nil
}
