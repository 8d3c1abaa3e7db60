package main

import (
	"errors"
	"fmt"
)

// script stands in for everything outside the agent: the model, a person and the payment service.
type script struct {
	// replies is what the model says, turn by turn.
	replies []reply
	// refunds is how each call to the payment service ends.
	refunds []refundResult
	// nobodyAnswers leaves the request for approval open.
	nobodyAnswers bool
}

// reply is a tool call, or else the final text.
type reply struct{ tool, order, text string }

type refundResult struct {
	err error
	// replayed is set when the service knew the idempotency key, and gave its stored answer.
	replayed bool
}

var (
	errRefused   = errors.New("the payment service is unavailable")
	errReplyLost = errors.New("the connection closed after the request was sent")
)

var (
	lookUp = reply{tool: "get_order", order: "1042"}
	refund = reply{tool: "refund_order", order: "1042"}
	done   = reply{text: "Your refund is on its way."}
)

var scripts = map[string]script{
	"recovers": {replies: []reply{lookUp, refund, refund, done}, refunds: []refundResult{{err: errRefused}, {}}},
	"gives-up": {replies: []reply{lookUp, refund, done}, refunds: []refundResult{{err: errRefused}, {}}},
	"stuck":    {replies: []reply{lookUp, refund, done}, refunds: []refundResult{{err: errRefused}, {err: errRefused}}},
	"unsure":   {replies: []reply{lookUp, refund, done}, refunds: []refundResult{{err: errReplyLost}, {err: errReplyLost}}},
	"replays":  {replies: []reply{lookUp, refund, done}, refunds: []refundResult{{err: errReplyLost}, {replayed: true}}},
	"waits":    {replies: []reply{lookUp, refund}, nobodyAnswers: true},
}

// tell is where a real agent would add a message to the conversation.
func (s *script) tell(advice string) {
	fmt.Println("The model is told:", advice)
	s.replies = append(s.replies, refund, done)
}

func next[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}
