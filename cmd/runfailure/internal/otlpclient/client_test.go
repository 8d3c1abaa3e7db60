package otlpclient

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"go.opentelemetry.io/collector/pdata/testdata"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// server refuses the first request with its codes, if any, and accepts the others.
type server struct {
	ptraceotlp.UnimplementedGRPCServer
	httpStatus int
	grpcCode   codes.Code
	rejected   int64

	takesLogs bool

	requests, spans, logRecords atomic.Int64
}

type logServer struct {
	plogotlp.UnimplementedGRPCServer
	records *atomic.Int64
}

func (s *logServer) Export(_ context.Context, request plogotlp.ExportRequest) (plogotlp.ExportResponse, error) {
	s.records.Add(int64(request.Logs().LogRecordCount()))
	return plogotlp.NewExportResponse(), nil
}

func (s *server) Export(ctx context.Context, request ptraceotlp.ExportRequest) (ptraceotlp.ExportResponse, error) {
	response := ptraceotlp.NewExportResponse()
	if s.requests.Add(1) == 1 && s.grpcCode != codes.OK {
		return response, status.Error(s.grpcCode, "not now")
	}
	if tenant := metadata.ValueFromIncomingContext(ctx, "x-tenant"); len(tenant) == 1 && tenant[0] == "blue" {
		s.spans.Add(int64(request.Traces().SpanCount()))
	}
	response.PartialSuccess().SetRejectedSpans(s.rejected)
	return response, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if logs := plogotlp.NewExportRequest(); s.takesLogs && r.URL.Path == "/v1/logs" && logs.UnmarshalProto(body) == nil {
		s.logRecords.Add(int64(logs.Logs().LogRecordCount()))
		return
	}
	request := ptraceotlp.NewExportRequest()
	if r.URL.Path != "/v1/traces" || request.UnmarshalProto(body) != nil {
		http.NotFound(w, r)
		return
	}
	response, err := s.Export(metadata.NewIncomingContext(r.Context(), metadata.Pairs("x-tenant", r.Header.Get("X-Tenant"))), request)
	if err != nil {
		http.Error(w, "not now", s.httpStatus)
		return
	}
	reply, _ := response.MarshalProto()
	w.Header().Set("Content-Type", protobufType)
	_, _ = w.Write(reply)
}

func (s *server) listen(t *testing.T, protocol Protocol) (endpoint string) {
	t.Helper()
	if protocol == ProtocolHTTP {
		web := httptest.NewServer(s)
		t.Cleanup(web.Close)
		return web.URL
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	rpc := grpc.NewServer()
	ptraceotlp.RegisterGRPCServer(rpc, s)
	if s.takesLogs {
		plogotlp.RegisterGRPCServer(rpc, &logServer{records: &s.logRecords})
	}
	go func() { _ = rpc.Serve(listener) }()
	t.Cleanup(rpc.Stop)
	return listener.Addr().String()
}

func send(t *testing.T, endpoint string, protocol Protocol, retryFor time.Duration) error {
	t.Helper()
	client, err := New(Settings{Endpoint: endpoint, Protocol: protocol, Headers: http.Header{"X-Tenant": {"blue"}}, RetryFor: retryFor})
	require.NoError(t, err)
	defer client.Close()
	return client.Send(t.Context(), agenttest.Batch(agenttest.LLM().Spans(1, agenttest.Past)...))
}

func TestSend(t *testing.T) {
	for _, protocol := range []Protocol{ProtocolHTTP, ProtocolGRPC} {
		for name, tt := range map[string]struct {
			server   *server
			retryFor time.Duration
			requests int64
			problem  string
		}{
			"accepted":    {&server{}, time.Hour, 1, ""},
			"busy":        {&server{httpStatus: 503, grpcCode: codes.Unavailable}, time.Hour, 2, ""},
			"no retries":  {&server{httpStatus: 503, grpcCode: codes.Unavailable}, 0, 1, "not now"},
			"refused":     {&server{httpStatus: 400, grpcCode: codes.InvalidArgument}, time.Hour, 1, "not now"},
			"partly lost": {&server{rejected: 3}, time.Hour, 1, "rejected 3 spans"},
		} {
			t.Run(string(protocol)+"/"+name, func(t *testing.T) {
				err := send(t, tt.server.listen(t, protocol), protocol, tt.retryFor)
				assert.Equal(t, tt.requests, tt.server.requests.Load())
				if tt.problem != "" {
					assert.ErrorContains(t, err, tt.problem)
					return
				}
				assert.NoError(t, err)
				assert.EqualValues(t, 1, tt.server.spans.Load())
			})
		}
	}
}

func TestSendLogs(t *testing.T) {
	for name, tt := range map[string]struct {
		protocol  Protocol
		path      string
		takesLogs bool
		want      error
	}{
		"http":               {ProtocolHTTP, "", true, nil},
		"beside the traces":  {ProtocolHTTP, "/v1/traces", true, nil},
		"another path":       {ProtocolHTTP, "/ingest", true, ErrNoLogs},
		"http, traces alone": {ProtocolHTTP, "", false, ErrNoLogs},
		"grpc":               {ProtocolGRPC, "", true, nil},
		"grpc, traces alone": {ProtocolGRPC, "", false, ErrNoLogs},
	} {
		t.Run(name, func(t *testing.T) {
			s := &server{takesLogs: tt.takesLogs}
			client, err := New(Settings{Endpoint: s.listen(t, tt.protocol) + tt.path, Protocol: tt.protocol})
			require.NoError(t, err)
			defer client.Close()
			require.ErrorIs(t, client.SendLogs(t.Context(), testdata.GenerateLogs(2)), tt.want)
			assert.Equal(t, tt.want == nil, s.logRecords.Load() == 2)
		})
	}
}

func TestEndpointThatNeverAnsweredIsNotRetried(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connection.Close()
		}
	}()
	for _, protocol := range []Protocol{ProtocolHTTP, ProtocolGRPC} {
		assert.Error(t, send(t, listener.Addr().String(), protocol, time.Hour))
	}
}
