package load

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
)

// WebLogs is log records with no agent in them: a web server's lines about each
// request, inside its trace. The last of them is a named event.
func WebLogs(seed uint64, shape Shape) *Load {
	rng := newRand(seed)
	return &Load{Shape: shape, rng: rng, source: webLogs{rng: rng}}
}

type webLogs struct{ rng *rand.Rand }

func (webLogs) size(int) int { return WebSpans }

func (w webLogs) write(batch Batch, t *trace) {
	resources := batch.Logs.ResourceLogs()
	if resources.Len() == 0 {
		resource := resources.AppendEmpty()
		resource.Resource().Attributes().PutStr("service.name", "loadgen-shop")
		resource.ScopeLogs().AppendEmpty().Scope().SetName("loadgen")
	}
	log := resources.At(0).ScopeLogs().At(0).LogRecords().AppendEmpty()
	t.number(log)
	log.SetTraceID(t.id)
	log.SetSpanID(t.spanID(t.size))
	log.SetTimestamp(pcommon.NewTimestampFromTime(time.Now()))
	log.SetSeverityNumber(plog.SeverityNumberInfo)
	log.Body().SetStr(fmt.Sprintf("order %d: step %d took %d ms", t.index, t.sent, w.rng.IntN(200)))
	attrs := log.Attributes()
	attrs.PutStr("code.function.name", "shop.orders.Get")
	attrs.PutStr("http.route", "/orders/{id}")
	attrs.PutStr("session.id", fmt.Sprintf("session-%08d", t.index))
	attrs.PutStr("client.address", fmt.Sprintf("192.0.2.%d", w.rng.IntN(256)))
	if t.sent == t.size {
		log.SetEventName("shop.request.served")
		attrs.PutInt("http.response.status_code", http.StatusOK)
	}
}
