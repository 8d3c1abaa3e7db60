package engine_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"testing"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/runfailure/runfailure/internal/model/vocab"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// disk is a file_storage client whose writes can be made to fail.
type disk struct {
	storage.Client
	storage.Walker
	full    bool
	batches int
}

var errFull = errors.New("no space left on device")

func newDisk(tb testing.TB) *disk {
	tb.Helper()
	factory := filestorage.NewFactory()
	config := factory.CreateDefaultConfig().(*filestorage.Config)
	config.Directory = tb.TempDir()
	extension, err := factory.Create(tb.Context(), extensiontest.NewNopSettings(factory.Type()), config)
	require.NoError(tb, err)
	client, err := extension.(storage.Extension).GetClient(tb.Context(), component.KindProcessor, component.MustNewID("run_failure"), "")
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, client.Close(context.WithoutCancel(tb.Context()))) })
	return &disk{Client: client, Walker: client.(storage.Walker)}
}

func (d *disk) Batch(ctx context.Context, ops ...*storage.Operation) error {
	for _, op := range ops {
		if d.full && op.Type == storage.Set {
			return errFull
		}
	}
	d.batches++
	return d.Client.Batch(ctx, ops...)
}

func (d *disk) Set(ctx context.Context, key string, value []byte) error {
	return d.Batch(ctx, storage.SetOperation(key, value))
}

// Close leaves the file open for the next engine.
func (*disk) Close(context.Context) error { return nil }

type durable struct {
	*rig
	disk *disk
}

func startDurable(tb testing.TB, changes ...func(*settings)) durable {
	tb.Helper()
	d := durable{newRig(tb, changes...), newDisk(tb)}
	d.crash()
	return d
}

func (d durable) crash() {
	d.t.Helper()
	d.replaceEngine()
	require.NoError(d.t, d.StartFrom(d.t.Context(), d.disk))
}

func (d durable) contents() map[string][]byte {
	values := map[string][]byte{}
	require.NoError(d.t, d.disk.Walk(d.t.Context(), func(key string, value []byte) ([]*storage.Operation, error) {
		values[key] = bytes.Clone(value)
		return nil, nil
	}))
	return values
}

func TestRunsComeBackWithTheirTimersRestarted(t *testing.T) {
	d := startDurable(t)
	open, ended := silentFailure.Spans(1, d.clock.Now()), spansOf(2, Run())
	d.send(ended...)
	d.send(spansOf(3, chat(Agent(LLM(), PausedWrite("b"))))...)
	d.expect(grace, "clean/clean root 1", "waiting/user root 1")
	d.send(open[:2]...)

	require.NoError(t, d.Stop(t.Context()))
	d.crash()
	d.send(ended...)
	d.expect(idleTimeout - time.Minute)

	d.send(open[2:]...)
	d.send(spansOf(4, chat(Agent(Write("b"), LLM())))...)
	d.expect(grace, "failed/unresolved_action root 1", "clean/clean root 2")
}

func TestOneWriteARequestAndNoneForOtherTraffic(t *testing.T) {
	d := startDurable(t)
	before := d.disk.batches
	d.send(append(spansOf(1, Run()), spansOf(2, Run())...)...)
	d.send(spansOf(3, Plain("GET /"))...)
	assert.Equal(t, before+1, d.disk.batches)
}

func TestUndeliveredVerdictOutlastsACrash(t *testing.T) {
	d := startDurable(t)
	d.sendAs("a", spansOf(1, Run())...)
	d.downstream = refuse
	d.expect(grace)
	d.crash()
	d.downstream = nil
	assert.Equal(t, []string{"clean/clean root 1"}, d.after(0))
	assert.EqualValues(t, "x-tenant=a", d.last().sentAs)
	d.crash()
	d.expect(idleTimeout)
}

func TestJournalStaysBounded(t *testing.T) {
	d := startDurable(t)
	open := silentFailure.Spans(0, Past)
	d.send(open[:2]...)
	for trace := range uint64(1500) {
		d.send(silentFailure.Spans(1+trace, Past)...)
		d.after(grace)
	}
	size := 0
	for _, value := range d.contents() {
		size += len(value)
	}
	assert.Less(t, size, 3<<19)

	d.crash()
	d.send(open[2:]...)
	assert.Equal(t, []string{"failed/unresolved_action root 2"}, d.after(grace))
}

func TestDamageNeverClearsARun(t *testing.T) {
	const firstEntry = "entry/0000000000000000"
	for name, damage := range map[string]func(durable) *storage.Operation{
		"flipped bit": func(d durable) *storage.Operation {
			value := d.contents()[firstEntry]
			value[len(value)/2] ^= 1
			return storage.SetOperation(firstEntry, value)
		},
		"missing entry": func(durable) *storage.Operation { return storage.DeleteOperation(firstEntry) },
		"broken head":   func(durable) *storage.Operation { return storage.SetOperation("head", []byte("x")) },
	} {
		t.Run(name, func(t *testing.T) {
			d := startDurable(t)
			spans := spansOf(1, silentFailure)
			d.send(spans[:2]...)
			require.NoError(t, d.disk.Batch(t.Context(), damage(d)))
			d.crash()
			assert.Positive(t, d.journalErrors)
			d.after(time.Second)
			assert.Zero(t, d.journalErrors)

			d.crash()
			d.send(spans[2:]...)
			d.send(Run().Spans(2, d.clock.Now())...)
			d.expect(grace, "unknown/evidence_lost root 1", "clean/clean root 1")
		})
	}
}

func TestFullDisk(t *testing.T) {
	spans := spansOf(1, silentFailure)
	fill := func(t *testing.T) durable {
		t.Helper()
		d := startDurable(t)
		d.send(spans[0])
		d.disk.full = true
		d.send(spans[1])
		assert.Positive(t, d.journalErrors)
		return d
	}
	t.Run("then a crash", func(t *testing.T) {
		d := fill(t)
		d.disk.full = false
		d.crash()
		d.send(spans[2:]...)
		d.expect(grace, "unknown/evidence_lost root 1")
	})
	t.Run("then room again", func(t *testing.T) {
		d := fill(t)
		d.after(time.Second)
		d.disk.full = false
		d.after(time.Minute)
		assert.Zero(t, d.journalErrors)
		d.crash()
		d.send(spans[2:]...)
		d.expect(grace, "failed/unresolved_action root 1")
	})
	t.Run("then a stop", func(t *testing.T) {
		d := fill(t)
		require.NoError(t, d.Stop(t.Context()))
		assert.Equal(t, []string{"unknown/evidence_lost shutdown 1"}, d.after(0))
	})
}

func TestEvictionsOutlastACrash(t *testing.T) {
	const runs = 1000
	d := startDurable(t, smallMemory)
	for _, part := range [][2]int{{0, 2}, {2, 5}} {
		for trace := range uint64(runs) {
			d.send(silentFailure.Spans(trace, Past)[part[0]:part[1]]...)
		}
		d.crash()
	}
	d.after(grace)
	assert.Len(t, d.latest(), runs)
	for _, v := range d.verdicts {
		require.Contains(t, []vocab.Verdict{vocab.VerdictUnknown, vocab.VerdictFailed}, v.Verdict)
	}
}

func TestJournalOfALaterVersionIsRefusedAndLeftAlone(t *testing.T) {
	d := startDurable(t)
	later := []byte{200, 1, 2, 3}
	later = binary.LittleEndian.AppendUint32(later, crc32.Checksum(later, crc32.MakeTable(crc32.Castagnoli)))
	require.NoError(t, d.disk.Set(t.Context(), "head", later))
	d.replaceEngine()
	require.ErrorContains(t, d.StartFrom(t.Context(), d.disk), "format version 200")
	assert.Equal(t, map[string][]byte{"head": later}, d.contents())
}
