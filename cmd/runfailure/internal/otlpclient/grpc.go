package otlpclient

import (
	"context"
	"net/http"
	"net/url"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

type grpcTransport struct {
	connection *grpc.ClientConn
	headers    metadata.MD
}

func newGRPC(endpoint *url.URL, headers http.Header) (*grpcTransport, error) {
	security := insecure.NewCredentials()
	if endpoint.Scheme == "https" {
		security = credentials.NewTLS(nil)
	}
	connection, err := grpc.NewClient(endpoint.Host, grpc.WithTransportCredentials(security))
	transport := &grpcTransport{connection, metadata.MD{}}
	for name, values := range headers {
		transport.headers.Append(name, values...)
	}
	return transport, err
}

func (g *grpcTransport) export(ctx context.Context, request ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, *failure) {
	response, err := ptraceotlp.NewGRPCClient(g.connection).Export(metadata.NewOutgoingContext(ctx, g.headers), request)
	return response, g.failure(err)
}

func (g *grpcTransport) exportLogs(ctx context.Context, request plogotlp.ExportRequest) (plogotlp.ExportResponse, *failure) {
	response, err := plogotlp.NewGRPCClient(g.connection).Export(metadata.NewOutgoingContext(ctx, g.headers), request)
	return response, g.failure(err)
}

func (g *grpcTransport) failure(err error) *failure {
	if err == nil {
		return nil
	}
	failed := &failure{err: err, answered: g.connection.GetState() == connectivity.Ready}
	switch status.Code(err) {
	case codes.Canceled, codes.DeadlineExceeded, codes.Aborted, codes.OutOfRange, codes.Unavailable, codes.DataLoss:
		failed.retryable = true
	case codes.Unimplemented:
		failed.noRoute = true
	default:
	}
	// This is also how a server says that ResourceExhausted will pass.
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok {
			failed.retryable, failed.wait = true, info.GetRetryDelay().AsDuration()
		}
	}
	return failed
}

func (g *grpcTransport) close() error { return g.connection.Close() }
