package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/otlpclient"
)

var defaultEndpoints = map[otlpclient.Protocol]string{
	otlpclient.ProtocolHTTP: "127.0.0.1:4318",
	otlpclient.ProtocolGRPC: "127.0.0.1:4317",
}

// sendOptions are the flags of the commands that send OTLP.
type sendOptions struct {
	endpoint, protocol string
	headers            []string
}

func (o *sendOptions) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.endpoint, "endpoint", "", "host:port or `URL`; https means TLS (default 127.0.0.1:4318, or port 4317 with grpc)")
	flags.StringVar(&o.protocol, "protocol", string(otlpclient.ProtocolHTTP), "http or grpc")
	flags.StringArrayVar(&o.headers, "header", nil, "a request header as `name=value`; may be repeated")
}

func (o *sendOptions) client(retryFor time.Duration) (*otlpclient.Client, error) {
	protocol := otlpclient.Protocol(o.protocol)
	fallback, ok := defaultEndpoints[protocol]
	if !ok {
		return nil, fmt.Errorf("--protocol: %q is not one of http, grpc", protocol)
	}
	headers, err := parseHeaders(o.headers)
	if err != nil {
		return nil, fmt.Errorf("--header: %w", err)
	}
	return otlpclient.New(otlpclient.Settings{Endpoint: cmp.Or(o.endpoint, fallback), Protocol: protocol, Headers: headers, RetryFor: retryFor})
}

// parseHeaders takes "name=value" or "name: value". Its message leaves out what may be a secret.
func parseHeaders(flags []string) (http.Header, error) {
	headers := http.Header{}
	for i, header := range flags {
		cut := strings.IndexAny(header, "=:")
		if cut < 0 || !httpguts.ValidHeaderFieldName(header[:cut]) || !httpguts.ValidHeaderFieldValue(header[cut+1:]) {
			return nil, fmt.Errorf("number %d is not name=value", i+1)
		}
		headers.Add(header[:cut], strings.TrimSpace(header[cut+1:]))
	}
	return headers, nil
}
