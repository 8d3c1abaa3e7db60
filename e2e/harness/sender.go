package harness

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const retryInterval = 50 * time.Millisecond

// Sender exports spans over OTLP gRPC. Its With methods return a changed copy.
type Sender struct {
	tb      testing.TB
	client  ptraceotlp.GRPCClient
	headers metadata.MD
	retry   bool
}

// NewSender returns a sender that tries each request once.
func NewSender(tb testing.TB, addr string) Sender {
	tb.Helper()
	conn, err := grpc.NewClient(addr,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: retryInterval, Multiplier: 1, MaxDelay: retryInterval},
			MinConnectTimeout: Deadline,
		}))
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, conn.Close()) })
	return Sender{tb: tb, client: ptraceotlp.NewGRPCClient(conn)}
}

// WithRetry repeats a request while the server is down or refuses it for now, up to the Deadline.
func (s Sender) WithRetry() Sender {
	s.retry = true
	return s
}

// WithHeader adds client metadata to every request.
func (s Sender) WithHeader(key, value string) Sender {
	s.headers = metadata.Join(s.headers, metadata.Pairs(key, value))
	return s
}

// Send requires that each batch in turn is acknowledged.
func (s Sender) Send(batches ...ptrace.Traces) {
	s.tb.Helper()
	require.NoError(s.tb, s.Try(batches...))
}

// Try is Send for any goroutine: it returns the first error.
func (s Sender) Try(batches ...ptrace.Traces) error {
	for _, batch := range batches {
		if err := s.export(ptraceotlp.NewExportRequestFromTraces(batch)); err != nil {
			return err
		}
	}
	return nil
}

func (s Sender) export(request ptraceotlp.ExportRequest) error {
	ctx, cancel := context.WithTimeout(metadata.NewOutgoingContext(s.tb.Context(), s.headers), Deadline)
	defer cancel()
	for {
		response, err := s.client.Export(ctx, request)
		if err == nil {
			if partial := response.PartialSuccess(); partial.RejectedSpans() > 0 {
				return fmt.Errorf("%d spans were rejected: %s", partial.RejectedSpans(), partial.ErrorMessage())
			}
			return nil
		}
		if !s.retry || !retryable(status.Code(err)) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryInterval):
		}
	}
}

// retryable follows the OTLP specification, so that a wrong code shows up as a lost batch.
func retryable(code codes.Code) bool {
	switch code {
	case codes.Canceled, codes.DeadlineExceeded, codes.Aborted, codes.OutOfRange, codes.Unavailable, codes.DataLoss:
		return true
	default:
		return false
	}
}
