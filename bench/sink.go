package main

import (
	"context"
	"fmt"
	"net"
	"sync"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // for the scenarios that compress

	"github.com/runfailure/runfailure/bench/load"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// sink is an OTLP gRPC backend that notes which spans, log records and verdicts arrive.
type sink struct {
	ptraceotlp.UnimplementedGRPCServer
	addr   string
	server *grpc.Server

	mu      sync.Mutex
	spans   map[uint64]struct{}
	highest uint64
	judged  map[pcommon.TraceID]struct{}
	// fault is something that arrived and should not have.
	fault error
}

func startSink() (*sink, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &sink{
		addr:   listener.Addr().String(),
		server: grpc.NewServer(grpc.MaxRecvMsgSize(64 << 20)),
		spans:  map[uint64]struct{}{},
		judged: map[pcommon.TraceID]struct{}{},
	}
	ptraceotlp.RegisterGRPCServer(s.server, s)
	plogotlp.RegisterGRPCServer(s.server, &logSink{sink: s})
	go func() { _ = s.server.Serve(listener) }() // it ends with close
	return s, nil
}

func (s *sink) close() { s.server.Stop() }

func (s *sink) Export(_ context.Context, request ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, resource := range request.Traces().ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if wire.IsVerdict(span) {
					s.noteVerdict(span)
				} else {
					s.note(load.Number(span.SpanID()))
				}
			}
		}
	}
	return ptraceotlp.NewExportResponse(), nil
}

type logSink struct {
	plogotlp.UnimplementedGRPCServer
	sink *sink
}

func (l *logSink) Export(_ context.Context, request plogotlp.ExportRequest) (plogotlp.ExportResponse, error) {
	l.sink.mu.Lock()
	defer l.sink.mu.Unlock()
	for _, resource := range request.Logs().ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, log := range scope.LogRecords().All() {
				l.sink.note(load.LogNumber(log))
			}
		}
	}
	return plogotlp.NewExportResponse(), nil
}

func (s *sink) note(number uint64) {
	if _, seen := s.spans[number]; seen {
		s.fault = fmt.Errorf("span %d arrived twice", number)
	}
	s.spans[number] = struct{}{}
	s.highest = max(s.highest, number)
}

// noteVerdict takes only verdicts on whole runs: giving up on a run, or not reading its calls, would be cheaper.
func (s *sink) noteVerdict(span ptrace.Span) {
	report, err := wire.DecodeReport(span)
	switch {
	case err != nil:
		s.fault = fmt.Errorf("reading a verdict: %w", err)
	case report.ClosedBy != vocab.ClosedByRoot || report.Coverage != vocab.CoverageBoth:
		s.fault = fmt.Errorf("run %s was not judged whole: closed by %s, coverage %s", report.Run.ID, report.ClosedBy, report.Coverage)
	}
	s.judged[span.TraceID()] = struct{}{}
}

// check says what is wrong, unless just the load's spans have arrived, and a verdict for so many runs.
func (s *sink) check(spans, runs int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.fault != nil:
		return s.fault
	case s.highest > uint64(spans):
		return fmt.Errorf("span %d arrived, but only %d were sent", s.highest, spans)
	case len(s.spans) != spans:
		return fmt.Errorf("%d of %d spans were lost", spans-len(s.spans), spans)
	case len(s.judged) != runs:
		return fmt.Errorf("%d runs have a verdict, and %d should", len(s.judged), runs)
	}
	return nil
}

// await is check, repeated until it passes or the context ends.
func (s *sink) await(ctx context.Context, spans, runs int) error {
	for {
		err := s.check(spans, runs)
		if err == nil || sleep(ctx, pollInterval) != nil {
			return err
		}
	}
}
