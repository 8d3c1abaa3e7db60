// Package harness drives the built programs in end-to-end tests: it runs the
// collector and the command line, sends them spans and receives their output.
// Everything listens on 127.0.0.1 and stops when its test ends.
package harness

import (
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Deadline bounds every wait. It is generous because only a failing test uses it up.
const Deadline = 2 * time.Minute

const pollInterval = 100 * time.Millisecond

// Eventually polls check until its assertions hold, and fails the test with
// their last messages at the Deadline.
func Eventually(tb testing.TB, check func(*assert.CollectT)) {
	tb.Helper()
	require.EventuallyWithT(tb, check, Deadline, pollInterval)
}

// Path is the absolute path of a file given relative to the repository's root.
func Path(tb testing.TB, relative string) string {
	tb.Helper()
	dir, err := os.Getwd()
	require.NoError(tb, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "builder-config.yaml")); err == nil {
			return filepath.Join(dir, filepath.FromSlash(relative))
		}
		require.NotEqual(tb, dir, filepath.Dir(dir), "the test does not run inside the repository")
		dir = filepath.Dir(dir)
	}
}

// Binary is the path of a program in bin/.
func Binary(tb testing.TB, name string) string {
	tb.Helper()
	path := Path(tb, "bin/"+name)
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("bin/%s is missing: run `make build` first, or run these tests with `make e2e`", name)
	}
	return path
}

// Ports come from below the kernel's ephemeral range, so that no outgoing
// connection takes one while its server restarts.
const firstPort, portCount = 10000, 22000

var takenPorts sync.Map

// FreeAddr returns a loopback host:port that nothing listens on, never the same twice.
func FreeAddr(tb testing.TB) string {
	tb.Helper()
	for range 100 {
		addr := net.JoinHostPort("127.0.0.1", strconv.Itoa(firstPort+rand.IntN(portCount)))
		if _, taken := takenPorts.LoadOrStore(addr, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", addr); err == nil {
			require.NoError(tb, listener.Close())
			return addr
		}
	}
	tb.Fatal("found no free loopback port")
	return ""
}
