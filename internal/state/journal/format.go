// Package journal keeps the tracker's and the outbox's state in a collector
// storage extension, so that both come back after a crash.
//
// The journal is numbered entries and a head that says which numbers are in
// use. Each write sets one entry and the head in one batch, so a missing entry
// shows. Replaying an operation twice changes nothing, which lets compaction
// write its snapshot as ordinary entries and be cut short at any point.
package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/gaps"
)

// Version is that of the format which this package writes. It reads all earlier ones. Every version frames
// a value the same way: version byte, payload, CRC-32C of both.
const Version = 2

const (
	headKey     = "head"
	entryPrefix = "entry/"
)

func entryKey(number uint64) string { return fmt.Sprintf("%s%016x", entryPrefix, number) }

func entryNumber(key string) (uint64, bool) {
	digits, isEntry := strings.CutPrefix(key, entryPrefix)
	number, err := strconv.ParseUint(digits, 16, 64)
	return number, isEntry && err == nil
}

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errDamaged = errors.New("damaged")
)

func frame(payload []byte) []byte {
	value := append(append(make([]byte, 0, 1+len(payload)+crc32.Size), Version), payload...)
	return binary.LittleEndian.AppendUint32(value, crc32.Checksum(value, castagnoli))
}

// unframe returns errDamaged, or another error for a sound value of a later version.
func unframe(value []byte) (c *codec.Coder, version byte, err error) {
	end := len(value) - crc32.Size
	if end < 1 || crc32.Checksum(value[:end], castagnoli) != binary.LittleEndian.Uint32(value[end:]) {
		return nil, 0, errDamaged
	}
	if value[0] > Version {
		return nil, 0, fmt.Errorf("the journal has format version %d, and this build reads up to version %d: run a newer build, or point storage at another directory", value[0], Version)
	}
	return codec.NewReader(string(value[1:end])), value[0], nil
}

// head says which entries make up the journal: from first up to, not including, next.
type head struct {
	first, next uint64
	blindSpots  gaps.BlindSpots
	// gap is set from a failed write until a compaction has made up for it.
	gap bool
	// overflowed is set by version 1, when the tracker knew of evicted runs that the journal did not.
	overflowed bool
}

func (h *head) code(c *codec.Coder) {
	codec.Number(c, &h.first)
	codec.Number(c, &h.next)
	codec.Number(c, &h.blindSpots.Started)
	codec.Number(c, &h.blindSpots.Damaged)
	c.Flags(&h.gap, &h.overflowed)
}

func (h head) value() []byte {
	var c codec.Coder
	h.code(&c)
	return frame(c.Bytes())
}
