package harness

import (
	"context"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	_ "google.golang.org/grpc/encoding/gzip" // the exporter's default compression
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/runfailure/runfailure/internal/wire"
)

// Mode is how a Sink answers requests with spans. It always takes metrics and logs.
type Mode uint8

// The values of Mode.
const (
	// Accept records each request.
	Accept Mode = iota
	// Refuse answers with an error that asks for a retry.
	Refuse
	// Stall holds each request until the mode changes or its sender gives up.
	Stall
)

// Sink is an OTLP gRPC backend, without TLS, that keeps what it receives.
type Sink struct {
	// Addr is its host:port.
	Addr string

	tb         testing.TB
	mu         sync.Mutex
	mode       Mode
	modeEnded  chan struct{}
	turnedAway int
	traces     []ptrace.Traces
	verdicts   []Verdict
	metrics    []pmetric.Metrics
	logs       []plog.LogRecord
}

// StartSink starts a sink in mode Accept.
func StartSink(tb testing.TB) *Sink {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	s := &Sink{Addr: listener.Addr().String(), tb: tb, modeEnded: make(chan struct{})}
	server := grpc.NewServer(grpc.WaitForHandlers(true))
	ptraceotlp.RegisterGRPCServer(server, &traceServer{sink: s})
	pmetricotlp.RegisterGRPCServer(server, &metricServer{sink: s})
	plogotlp.RegisterGRPCServer(server, &logServer{sink: s})
	go func() { _ = server.Serve(listener) }() // it ends with Stop
	tb.Cleanup(server.Stop)
	return s
}

// Exporter is an entry for Options.Set that declares the exporter otlp_grpc/sink.
// It has no queue and no retries, so the pipeline feels each refusal and stall.
func (s *Sink) Exporter() string {
	return "exporters::otlp_grpc/sink: {endpoint: '" + s.Addr + "', tls: {insecure: true}, compression: none, " +
		"timeout: 2m, sending_queue: {enabled: false}, retry_on_failure: {enabled: false}}"
}

// SetMode changes how the sink answers, stalled requests included.
func (s *Sink) SetMode(mode Mode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.modeEnded)
	s.mode, s.modeEnded = mode, make(chan struct{})
}

// TurnedAway counts the times that a request was refused or stalled.
func (s *Sink) TurnedAway() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.turnedAway
}

func (s *Sink) admit(ctx context.Context) error {
	for {
		s.mu.Lock()
		mode, modeEnded := s.mode, s.modeEnded
		if mode != Accept {
			s.turnedAway++
		}
		s.mu.Unlock()
		switch mode {
		case Accept:
			return nil
		case Refuse:
			return status.Error(codes.Unavailable, "the sink refuses for now")
		case Stall:
			select {
			case <-modeEnded:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

type traceServer struct {
	ptraceotlp.UnimplementedGRPCServer
	sink *Sink
}

func (server *traceServer) Export(ctx context.Context, request ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, error) {
	s := server.sink
	if err := s.admit(ctx); err != nil {
		return ptraceotlp.NewExportResponse(), err
	}
	headers, _ := metadata.FromIncomingContext(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.traces = append(s.traces, request.Traces())
	for _, span := range wire.VerdictSpans(request.Traces()) {
		report, err := wire.DecodeReport(span)
		if err != nil {
			s.tb.Errorf("verdict span %s cannot be read: %v", span.SpanID(), err)
			continue
		}
		s.verdicts = append(s.verdicts, Verdict{Report: report, Span: span, Metadata: headers})
	}
	return ptraceotlp.NewExportResponse(), nil
}

type metricServer struct {
	pmetricotlp.UnimplementedGRPCServer
	sink *Sink
}

func (server *metricServer) Export(_ context.Context, request pmetricotlp.ExportRequest) (pmetricotlp.ExportResponse, error) {
	s := server.sink
	s.mu.Lock()
	defer s.mu.Unlock()
	s.metrics = append(s.metrics, request.Metrics())
	return pmetricotlp.NewExportResponse(), nil
}
