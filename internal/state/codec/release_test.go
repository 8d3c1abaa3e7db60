package codec

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var writeRecords = flag.String("write-records", "", "write a new journal version's fixture to this path")

// storedRecords is records with every field set, and the bytes that a release made of them.
type storedRecords struct {
	Records []record.Record
	Bytes   []byte
}

func TestRecordsOfEveryReleaseReadWhole(t *testing.T) {
	if *writeRecords != "" {
		var c Coder
		records := fullRecords()
		for i := range records {
			records[i].Trace, records[i].Arrived = vocab.TraceID{}, 0
			c.Record(&records[i])
		}
		text, err := json.Marshal(storedRecords{records, c.Bytes()})
		require.NoError(t, err)
		require.NoFileExists(t, *writeRecords, "a released fixture never changes")
		require.NoError(t, os.WriteFile(*writeRecords, append(text, '\n'), 0o600))
	}
	paths, err := filepath.Glob("testdata/records-v*.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		var stored storedRecords
		require.NoError(t, json.Unmarshal(text, &stored))
		// Version 1 had a field for this one loss.
		var version1 struct{ Records []struct{ Inherited bool } }
		require.NoError(t, json.Unmarshal(text, &version1))
		c := NewReader(string(stored.Bytes))
		for i, want := range stored.Records {
			if version1.Records[i].Inherited {
				want.Loss = vocab.LossRebalance
			}
			var got record.Record
			c.Record(&got)
			assert.Equal(t, want, got, path)
		}
		assert.NoError(t, c.Err(), path)
		assert.False(t, c.More(), path)
	}
}
