package harness

import (
	"context"
	"slices"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
)

// Logs returns every log record accepted so far, repeats included. Do not change them.
func (s *Sink) Logs() []plog.LogRecord {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.logs)
}

// RecordsOf lists the records of a batch.
func RecordsOf(logs plog.Logs) []plog.LogRecord {
	var records []plog.LogRecord
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				records = append(records, record)
			}
		}
	}
	return records
}

type logServer struct {
	plogotlp.UnimplementedGRPCServer
	sink *Sink
}

func (server *logServer) Export(_ context.Context, request plogotlp.ExportRequest) (plogotlp.ExportResponse, error) {
	s := server.sink
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logs = append(s.logs, RecordsOf(request.Logs())...)
	return plogotlp.NewExportResponse(), nil
}
