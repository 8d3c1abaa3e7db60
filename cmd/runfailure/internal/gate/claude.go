package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxStops bounds the checkpoints of one turn.
const maxStops = 10

// stopEvent is the input of Claude Code's Stop hook.
type stopEvent struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Prompt     string `json:"prompt_id"`
	Transcript string `json:"transcript_path"`
	// Continued is set when some hook has blocked this turn already.
	Continued bool `json:"stop_hook_active"`
}

// StopReply is that hook's output. The zero value lets the turn end.
type StopReply struct {
	Decision string `json:"decision,omitempty"`
	// Reason is for the model, and Warning for the user.
	Reason  string `json:"reason,omitempty"`
	Warning string `json:"systemMessage,omitempty"`
}

// Unchecked lets the turn end, and tells the user why it was not checked.
func Unchecked(why error) StopReply {
	return StopReply{Warning: "runfailure did not check this turn: " + why.Error()}
}

// ClaudeCodeStop is Claude Code's Stop hook.
type ClaudeCodeStop struct {
	Client *Client
	// Blocks selects the answers that send the model back to work.
	Blocks report.Selection
	// Settle is left to the program to write its transcript and export the turn's last records, since a hook cannot make it flush.
	Settle time.Duration
}

// Reply reads the hook's input. An error means that the turn was not checked.
func (h *ClaudeCodeStop) Reply(ctx context.Context, input io.Reader) (StopReply, error) {
	var event stopEvent
	if err := json.NewDecoder(input).Decode(&event); err != nil {
		return StopReply{}, fmt.Errorf("standard input is not a hook's JSON: %w", err)
	}
	if event.Name != "Stop" || event.Session == "" {
		return StopReply{}, fmt.Errorf("expected a Stop event with a session_id, and got the event %.64q", event.Name)
	}
	time.Sleep(h.Settle)
	turn := event.turn()
	if !turn.start.IsZero() && turn.ran+turn.refused == 0 {
		return StopReply{}, nil
	}

	// The store is the hook's memory: a turn's checkpoints are numbered, so the earlier ones can be looked up.
	prefix := cmp.Or(event.Prompt, rand.Text())
	id := func(n int) string { return fmt.Sprintf("%s-%d", prefix, n+1) }
	earlier, err := h.earlierAnswers(ctx, id)
	if err != nil {
		return StopReply{}, err
	}
	answer, err := h.Client.Ask(ctx, &Question{ID: id(len(earlier)), Conversation: event.Session, ToolCalls: turn.ran, Since: turn.start})
	switch {
	case err != nil:
		return StopReply{}, err
	case answer.Verdict != vocab.VerdictUnknown && answer.Run.End().Before(turn.start):
		return StopReply{}, errors.New("none of its spans has reached the collector")
	}
	// With no record of why the turn was continued, another block could be the same one.
	forgotten := event.Continued && len(earlier) == 0
	switch blocks := h.Blocks.Matches(&answer.Report); {
	case blocks && !forgotten && h.isNews(answer, earlier):
		return StopReply{Decision: "block", Reason: answer.Advice}, nil
	case blocks || answer.Verdict == vocab.VerdictUnknown:
		return StopReply{Warning: "runfailure: " + Describe(answer)}, nil
	}
	return StopReply{}, nil
}

// turn is empty if the transcript cannot be read. The answer then waits for no calls.
func (e *stopEvent) turn() turn {
	file, err := os.Open(e.Transcript)
	if err != nil {
		return turn{}
	}
	defer file.Close()
	if read, err := readTurn(file, e.Prompt); err == nil && e.Prompt != "" {
		return read
	}
	return turn{}
}

func (h *ClaudeCodeStop) earlierAnswers(ctx context.Context, id func(int) string) (answers []*report.Checkpoint, err error) {
	for len(answers) < maxStops {
		answer, err := h.Client.answer(ctx, id(len(answers)), 0)
		if errors.Is(err, errNotAnswered) {
			return answers, nil
		} else if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return nil, fmt.Errorf("it has been checked %d times already", maxStops)
}

// trouble leaves out the span and the target, so that a failed retry is the same trouble.
type trouble struct {
	reason   vocab.Reason
	tool     string
	category vocab.Category
}

func troubles(r *report.Report) (all []trouble) {
	for _, f := range r.Evidence {
		if f.Resolution == vocab.ResolutionUnresolved {
			all = append(all, trouble{tool: f.Tool, category: f.Category})
		}
	}
	if all == nil {
		return []trouble{{reason: r.Reason}}
	}
	return all
}

func (h *ClaudeCodeStop) isNews(answer *report.Checkpoint, earlier []*report.Checkpoint) bool {
	told := map[trouble]bool{}
	for _, before := range earlier {
		for _, t := range troubles(&before.Report) {
			told[t] = told[t] || h.Blocks.Matches(&before.Report)
		}
	}
	return slices.ContainsFunc(troubles(&answer.Report), func(t trouble) bool { return !told[t] })
}
