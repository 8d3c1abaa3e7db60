package otlpclient

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	rpcstatus "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
)

const (
	protobufType  = "application/x-protobuf"
	tracesPath    = "/v1/traces"
	logsPath      = "/v1/logs"
	maxReplyBytes = 64 << 10
)

type httpTransport struct {
	// logsURL is empty if it cannot be told from tracesURL.
	tracesURL, logsURL string
	headers            http.Header
	client             http.Client
}

// NoRedirect is a redirect policy. Following one would take the prompts, and the headers, somewhere the user did not name.
func NoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func newHTTP(endpoint *url.URL, headers http.Header) *httpTransport {
	if strings.Trim(endpoint.Path, "/") == "" {
		endpoint.Path = tracesPath
	}
	transport := &httpTransport{tracesURL: endpoint.String(), headers: headers, client: http.Client{CheckRedirect: NoRedirect}}
	if base, ok := strings.CutSuffix(strings.TrimRight(endpoint.Path, "/"), tracesPath); ok {
		endpoint.Path = base + logsPath
		transport.logsURL = endpoint.String()
	}
	return transport
}

func (h *httpTransport) export(ctx context.Context, export ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, *failure) {
	result := ptraceotlp.NewExportResponse()
	return result, h.post(ctx, h.tracesURL, export, result)
}

func (h *httpTransport) exportLogs(ctx context.Context, export plogotlp.ExportRequest) (plogotlp.ExportResponse, *failure) {
	result := plogotlp.NewExportResponse()
	if h.logsURL == "" {
		return result, &failure{err: errors.New("its path does not end in " + tracesPath), noRoute: true}
	}
	return result, h.post(ctx, h.logsURL, export, result)
}

// message is a request or response of either signal.
type message interface {
	MarshalProto() ([]byte, error)
	UnmarshalProto([]byte) error
	UnmarshalJSON([]byte) error
}

func (h *httpTransport) post(ctx context.Context, url string, export, result message) *failure {
	body, err := export.MarshalProto()
	if err != nil {
		return &failure{err: err}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return &failure{err: err}
	}
	maps.Copy(request.Header, h.headers)
	request.Header.Set("Content-Type", protobufType)
	response, err := h.client.Do(request)
	if err != nil {
		return &failure{err: err, retryable: true}
	}
	defer response.Body.Close()

	// The status decides. A reply only adds to it, so one that cannot be read is no error.
	reply, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode/100 != 2 {
		return refusal(response, reply)
	}
	if strings.HasPrefix(response.Header.Get("Content-Type"), protobufType) {
		_ = result.UnmarshalProto(reply)
	} else {
		_ = result.UnmarshalJSON(reply)
	}
	return nil
}

func refusal(response *http.Response, reply []byte) *failure {
	message := strings.TrimSpace(string(reply))
	var status rpcstatus.Status
	if strings.HasPrefix(response.Header.Get("Content-Type"), protobufType) && proto.Unmarshal(reply, &status) == nil {
		message = status.GetMessage()
	}
	failed := &failure{err: fmt.Errorf("the endpoint answered %s", response.Status), answered: true}
	if message != "" {
		failed.err = fmt.Errorf("%w: %.200q", failed.err, message)
	}
	switch response.StatusCode {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failed.retryable = true
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		failed.noRoute = true
	}
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(after, 10, 32); err == nil {
		failed.wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		failed.wait = time.Until(date)
	}
	return failed
}

func (h *httpTransport) close() error {
	h.client.CloseIdleConnections()
	return nil
}
