package engine_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/journal"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var writeFixture = flag.Bool("write-journal", false, "write the fixtures of a version that has none yet")

// The fixtures hold the first part of these runs. Redos after the upgrade show
// that the hashes of targets and checks still mean the same.
var (
	releasedOpen = Run(
		FailedWrite("a"), Tool("bash", `{"command":"pytest a.py"}`, "Exit code: 1"), Tool("refund_order", `{"order_id":1}`, "Error: no"),
		Ask("send_mail", `{"to":"x"}`).With("gen_ai.conversation.id", "other"), Interaction("q", "requested"),
		Write("a"), Tool("bash", `{"command":"pytest -q a.py b.py"}`, "Exit code: 0"), Tool("refund_order", `{"order_id":1,"note":"n"}`, ""),
		Tool("send_mail", "", ""), Interaction("q", "approved"),
	).Spans(1, Past)
	releasedWaiting     = spansOf(2, chat(Agent(LLM(), PausedWrite("b"))))
	releasedEnded       = spansOf(3, silentFailure)
	releasedUndelivered = spansOf(4, Run())
	releasedEvicted     = spansOf(5, silentFailure)
)

const releasedOpenSpans = 6

func writeBasicJournal(t *testing.T) durable {
	t.Helper()
	d := startDurable(t, func(s *settings) { s.MaxMemory, s.MaxTenants = 2000, 2 })
	d.send(releasedEvicted[:2]...)
	d.settings.MaxMemory = 1 << 20
	d.crash()

	d.send(spansOf(6, Run())...)
	d.after(grace)
	d.after(lateWindow)
	d.send(releasedWaiting...)
	d.send(releasedEnded...)
	d.after(grace)
	d.sendAs("acme", releasedUndelivered...)
	d.sendAs("one too many", releasedUndelivered...)
	d.downstream = refuse
	d.after(grace)
	d.downstream = nil
	fromKafka := client.NewContext(t.Context(), client.Info{Metadata: client.NewMetadata(map[string][]string{
		"kafka.topic": {"spans"}, "kafka.partition": {"0"}, "kafka.offset": {"0"},
	})})
	require.NoError(t, d.ConsumeTraces(fromKafka, Batch(releasedOpen[:releasedOpenSpans]...)))
	return d
}

func continueBasicJournal(t *testing.T, d durable) {
	t.Helper()
	assert.Equal(t, []string{"clean/clean root 1"}, d.after(0))
	assert.EqualValues(t, "x-tenant=acme", d.last().sentAs)

	d.send(releasedEnded...)
	d.expect(grace)
	d.send(releasedOpen[releasedOpenSpans:]...)
	d.expect(grace, "recovered/redone root 1")
	assert.Equal(t, int64(3), d.last().Failures.Redone)
	assert.Equal(t, []string{"note"}, d.last().Evidence[0].ChangedArguments)
	d.send(releasedEvicted[2:]...)
	d.expect(grace, "unknown/evidence_lost root 2")
	d.send(spansOf(7, chat(Agent(Write("b"), LLM())))...)
	d.expect(grace, "clean/clean root 2")
	assert.Equal(t, int64(-1), d.totals()[report.Series{Metric: vocab.MetricRuns, Verdict: vocab.VerdictWaiting, Reason: vocab.ReasonUser}])
}

func TestJournalOfEveryReleaseOpensWhole(t *testing.T) {
	for suffix, story := range map[string]struct {
		rig, write func(*testing.T) durable
		carryOn    func(*testing.T, durable)
	}{
		"":      {func(t *testing.T) durable { t.Helper(); return durable{newRig(t), newDisk(t)} }, writeBasicJournal, continueBasicJournal},
		"-full": {fullRig, writeFullJournal, continueFullJournal},
	} {
		for version := 1; version <= journal.Version; version++ {
			path := fmt.Sprintf("testdata/journal-v%d%s.json", version, suffix)
			t.Run(filepath.Base(path), func(t *testing.T) {
				text, err := os.ReadFile(path)
				if *writeFixture && version == journal.Version && os.IsNotExist(err) {
					text, err = json.MarshalIndent(story.write(t).contents(), "", "  ")
					require.NoError(t, os.WriteFile(path, append(text, '\n'), 0o600))
				}
				require.NoError(t, err, "each version needs its fixtures: see -write-journal")
				var values map[string][]byte
				require.NoError(t, json.Unmarshal(text, &values))
				d := story.rig(t)
				for key, value := range values {
					require.NoError(t, d.disk.Set(t.Context(), key, value))
				}
				d.clock.Advance(2 * time.Hour)
				d.crash()
				require.Zero(t, d.journalErrors)
				story.carryOn(t, d)
			})
		}
	}
}
