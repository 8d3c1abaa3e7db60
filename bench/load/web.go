package load

import (
	"fmt"
	"math/rand/v2"
	"net/http"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// WebSpans is the number of spans in a trace of Web.
const WebSpans = 7

// Web is traffic with no agent in it: a request to a server that makes four
// database queries and two HTTP calls. One span in twenty is an error.
func Web(seed uint64, shape Shape) *Load {
	rng := newRand(seed)
	return &Load{Shape: shape, rng: rng, source: web{rng: rng}}
}

type web struct{ rng *rand.Rand }

func (web) size(int) int { return WebSpans }

func (w web) write(batch Batch, t *trace) {
	span := t.appendFlat(batch, "loadgen-shop")
	attrs := span.Attributes()
	failed := w.rng.Float64() < errorRate
	status := int64(http.StatusOK)
	if failed {
		status = http.StatusGatewayTimeout
	}
	switch {
	case t.sent == t.size:
		span.SetName("GET /orders/{id}")
		span.SetKind(ptrace.SpanKindServer)
		attrs.PutStr("http.request.method", "GET")
		attrs.PutStr("http.route", "/orders/{id}")
		attrs.PutInt("http.response.status_code", status)
		attrs.PutStr("url.scheme", "https")
		attrs.PutStr("url.path", fmt.Sprintf("/orders/%d", t.index))
		attrs.PutStr("server.address", "shop.example.com")
		attrs.PutInt("server.port", 443)
		attrs.PutStr("client.address", fmt.Sprintf("192.0.2.%d", w.rng.IntN(256)))
		attrs.PutStr("network.protocol.version", "1.1")
		attrs.PutStr("user_agent.original", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0")
	case t.sent%3 == 0:
		span.SetName("GET")
		span.SetKind(ptrace.SpanKindClient)
		attrs.PutStr("http.request.method", "GET")
		attrs.PutInt("http.response.status_code", status)
		attrs.PutStr("url.full", fmt.Sprintf("https://stock.example.com/v2/items/%d", w.rng.IntN(100000)))
		attrs.PutStr("server.address", "stock.example.com")
		attrs.PutInt("server.port", 443)
		attrs.PutStr("network.protocol.version", "2")
	default:
		span.SetName("SELECT orders")
		span.SetKind(ptrace.SpanKindClient)
		attrs.PutStr("db.system.name", "postgresql")
		attrs.PutStr("db.namespace", "shop")
		attrs.PutStr("db.collection.name", "orders")
		attrs.PutStr("db.operation.name", "SELECT")
		attrs.PutStr("db.query.text", "SELECT id, customer_id, total, state FROM orders WHERE id = $1 AND deleted_at IS NULL")
		attrs.PutInt("db.response.returned_rows", int64(w.rng.IntN(20)))
		attrs.PutStr("server.address", "db.example.com")
		attrs.PutInt("server.port", 5432)
	}
	if failed {
		span.Status().SetCode(ptrace.StatusCodeError)
		attrs.PutStr("error.type", "timeout")
	}
}
