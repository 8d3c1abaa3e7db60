package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/runfailure/runfailure/cmd/runfailure/internal/otlpclient"
	"github.com/runfailure/runfailure/internal/model/report"
)

const (
	// replyTime is what a request may take, besides waiting for the answer.
	replyTime     = 3 * time.Second
	maxReplyBytes = 16 << 20
)

var errNotAnswered = errors.New("the store has no answer")

// Client sends questions to a collector, and reads the answers from its run store.
type Client struct {
	Collector    *otlpclient.Client
	Store        *url.URL
	StoreHeaders http.Header
	// Wait bounds the wait for an answer.
	Wait time.Duration
}

// Ask returns the answer to a checkpoint.
func (c *Client) Ask(ctx context.Context, question *Question) (*report.Checkpoint, error) {
	sending, cancel := context.WithTimeout(ctx, replyTime)
	defer cancel()
	if err := c.Collector.Send(sending, question.span(time.Now())); err != nil {
		return nil, fmt.Errorf("sending the checkpoint: %w", err)
	}
	answer, err := c.answer(ctx, question.ID, c.Wait)
	if errors.Is(err, errNotAnswered) {
		err = fmt.Errorf("%w after %v: check that --store belongs to the collector at --endpoint", err, c.Wait)
	}
	return answer, err
}

func (c *Client) answer(ctx context.Context, id string, wait time.Duration) (*report.Checkpoint, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+replyTime)
	defer cancel()
	// In the query, no proxy takes an id for a part of the path.
	address := c.Store.JoinPath("api/v1/checkpoints/-")
	address.RawQuery = url.Values{"id": {id}, "wait": {wait.String()}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), http.NoBody)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.StoreHeaders)
	response, err := (&http.Client{CheckRedirect: otlpclient.NoRedirect}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("asking the store: %w", err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	var answer report.Checkpoint
	switch {
	case err != nil:
		return nil, fmt.Errorf("asking the store: %w", err)
	case response.StatusCode == http.StatusNotFound:
		return nil, errNotAnswered
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the store answered %s: %.200q", response.Status, strings.TrimSpace(string(body)))
	case json.Unmarshal(body, &answer) != nil || !answer.Provisional:
		return nil, errors.New("what the store sent is not the answer to a checkpoint: check --store")
	}
	return &answer, nil
}

// Describe is an answer in one line, for a person.
func Describe(answer *report.Checkpoint) string {
	text := answer.Verdict.String() + ": " + answer.Summary
	if answer.Hint != "" {
		text += ". Hint: " + answer.Hint
	}
	return text
}
