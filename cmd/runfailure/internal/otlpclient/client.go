// Package otlpclient sends spans and log records over OTLP, one request at a time.
package otlpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
)

// Protocol is a transport of OTLP.
type Protocol string

// The values of Protocol.
const (
	ProtocolHTTP Protocol = "http"
	ProtocolGRPC Protocol = "grpc"
)

const (
	requestTimeout = 30 * time.Second
	firstRetry     = 100 * time.Millisecond
	longestRetry   = 5 * time.Second
)

// ErrNoLogs means that the endpoint has no place for log records.
var ErrNoLogs = errors.New("the endpoint takes no logs")

// Settings says where and how to send.
type Settings struct {
	// Endpoint is host:port or a URL. Only the scheme https means TLS.
	Endpoint string
	Protocol Protocol
	Headers  http.Header
	// RetryFor bounds the retries of one request. Zero means none.
	RetryFor time.Duration
}

// Client is not safe for concurrent use.
type Client struct {
	transport transport
	retryFor  time.Duration
	// reached is set once the endpoint has answered. Until then a failure to
	// connect is more likely a wrong address than a restart, and is not retried.
	reached bool
}

type transport interface {
	export(context.Context, ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, *failure)
	exportLogs(context.Context, plogotlp.ExportRequest) (plogotlp.ExportResponse, *failure)
	close() error
}

// failure is a request that did not succeed.
type failure struct {
	err                 error
	answered, retryable bool
	// noRoute is set when the server does not serve this signal.
	noRoute bool
	// wait is the delay that the server asked for, if any.
	wait time.Duration
}

// New checks the settings. It does not connect.
func New(settings Settings) (*Client, error) {
	endpoint, err := ParseEndpoint(settings.Endpoint)
	if err != nil {
		return nil, err
	}
	client := &Client{retryFor: settings.RetryFor}
	switch settings.Protocol {
	case ProtocolHTTP:
		client.transport = newHTTP(endpoint, settings.Headers)
	case ProtocolGRPC:
		client.transport, err = newGRPC(endpoint, settings.Headers)
	default:
		err = fmt.Errorf("protocol %q is not one of http, grpc", settings.Protocol)
	}
	return client, err
}

// ParseEndpoint takes host:port or a URL.
func ParseEndpoint(endpoint string) (*url.URL, error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the endpoint is neither host:port nor an http or https URL")
	}
	return parsed, nil
}

// Send delivers a batch, and retries the refusals that OTLP calls retryable.
func (c *Client) Send(ctx context.Context, traces ptrace.Traces) error {
	return c.retry(ctx, func(ctx context.Context) *failure {
		response, failed := c.transport.export(ctx, ptraceotlp.NewExportRequestFromTraces(traces))
		if failed != nil {
			return failed
		}
		return rejected(response.PartialSuccess().RejectedSpans(), "spans", response.PartialSuccess().ErrorMessage())
	})
}

// SendLogs is Send for log records.
func (c *Client) SendLogs(ctx context.Context, logs plog.Logs) error {
	return c.retry(ctx, func(ctx context.Context) *failure {
		response, failed := c.transport.exportLogs(ctx, plogotlp.NewExportRequestFromLogs(logs))
		if failed == nil {
			return rejected(response.PartialSuccess().RejectedLogRecords(), "log records", response.PartialSuccess().ErrorMessage())
		}
		if failed.noRoute {
			failed.err = fmt.Errorf("%w: %w", ErrNoLogs, failed.err)
		}
		return failed
	})
}

func rejected(count int64, items, message string) *failure {
	if count == 0 {
		return nil
	}
	return &failure{err: fmt.Errorf("the endpoint rejected %d %s: %s", count, items, message), answered: true}
}

func (c *Client) retry(ctx context.Context, export func(context.Context) *failure) error {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.MaxInterval = firstRetry, longestRetry
	deadline := time.Now().Add(c.retryFor)
	for {
		failed := c.attempt(ctx, export)
		if failed == nil {
			return nil
		}
		wait := max(failed.wait, delays.NextBackOff())
		if !failed.retryable || !c.reached || wait > time.Until(deadline) {
			return failed.err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (c *Client) attempt(ctx context.Context, export func(context.Context) *failure) *failure {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	failed := export(ctx)
	c.reached = c.reached || failed == nil || failed.answered
	return failed
}

// Close drops the connection.
func (c *Client) Close() error { return c.transport.close() }
