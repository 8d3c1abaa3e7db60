package codec

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/filltest"
)

func fullRecords() []record.Record {
	tool := filltest.Filled[record.Record]()
	tool.Arrived, tool.InFrame = time.Second, false
	llm := tool
	tool.Kind, tool.LLM, tool.Result.ExitCode = record.KindTool, record.LLM{}, -9
	tool.Tool.Action.Target.Source = vocab.TargetSourceRule
	llm.Kind, llm.Tool = record.KindLLM, record.Tool{}
	for i := range llm.LLM.Requests {
		llm.LLM.Requests[i].Action.Target.Source = vocab.TargetSourceTitle
	}
	return []record.Record{tool, llm, {Trace: tool.Trace}}
}

func TestLogKeepsEveryField(t *testing.T) {
	var log Log
	records := fullRecords()
	for i := range records {
		require.False(t, log.Has(&records[i]))
		log.Add(&records[i])
		require.True(t, log.Has(&records[i]))
	}
	assert.Equal(t, records, log.Snapshot().AppendTo(nil, records[0].Trace))
}

func TestSnapshotIgnoresLaterRecords(t *testing.T) {
	var log Log
	var want []record.Record
	var early Snapshot
	for i := range 500 {
		r := record.Record{End: record.Time(i), Agent: fmt.Sprint("agent ", i%100), Service: "service"}
		if log.Add(&r); i < 10 {
			early = log.Snapshot()
		}
		want = append(want, r)
	}
	assert.Equal(t, want[:10], early.AppendTo(nil, vocab.TraceID{}))
	assert.Equal(t, want, log.Snapshot().AppendTo(nil, vocab.TraceID{}))
}

func TestRepeatedTextIsWrittenOnce(t *testing.T) {
	var c Coder
	text := strings.Repeat("x", 1000)
	for range 10 {
		Text(&c, &text)
	}
	assert.Less(t, len(c.Bytes()), 1020)
}

func TestCutDataIsMalformed(t *testing.T) {
	var c Coder
	c.Record(&fullRecords()[0])
	for end := range c.Bytes() {
		reader := NewReader(string(c.Bytes()[:end]))
		reader.Record(&record.Record{})
		require.ErrorIs(t, reader.Err(), ErrMalformed, "cut at %d", end)
	}
}

// What a reader accepts must come out the same when it is written and read again.
func FuzzRecord(f *testing.F) {
	for _, r := range fullRecords() {
		var c Coder
		c.Record(&r)
		f.Add(string(c.Bytes()))
	}
	f.Fuzz(func(t *testing.T, data string) {
		var first, second record.Record
		reader := NewReader(data)
		if reader.Record(&first); reader.Err() != nil {
			return
		}
		var once, twice Coder
		once.Record(&first)
		reader = NewReader(string(once.Bytes()))
		reader.Record(&second)
		require.NoError(t, reader.Err())
		twice.Record(&second)
		require.Equal(t, once.Bytes(), twice.Bytes())
	})
}
