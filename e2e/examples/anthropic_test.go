//go:build integration

package examples_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// move is a tool call, or else the reply "All done."
type move struct{ tool, input string }

// scriptedModel speaks Anthropic's streaming API. When its moves run out, it goes on saying that it is done.
type scriptedModel struct {
	mutex    sync.Mutex
	moves    []move
	requests []string
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	// A request with no tools on offer is for a title or the like.
	var next move
	if strings.Contains(string(body), `"input_schema"`) {
		if m.requests = append(m.requests, string(body)); len(m.moves) > 0 {
			next, m.moves = m.moves[0], m.moves[1:]
		}
	}
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"All done."}`, "end_turn"
	if next.tool != "" {
		input, _ := json.Marshal(next.input)
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, len(m.requests), next.tool)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, input), "tool_use"
	}
	const usage = `"usage":{"input_tokens":100,"output_tokens":10}`
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],%s}`, len(m.requests), usage)},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},%s`, stop, usage)},
		{"message_stop", ""},
	} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

// timesAdvised counts the hook's advice in the last request, which holds the whole conversation.
func (m *scriptedModel) timesAdvised() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return strings.Count(m.requests[len(m.requests)-1], "Stop hook feedback:")
}
