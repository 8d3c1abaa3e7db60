package record

import (
	"bytes"
	"cmp"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Fingerprint is equal for a span and its resends, and never zero. It covers
// more than the id, so that a producer that repeats ids loses no failure.
func (r *Record) Fingerprint() Hash {
	var key [42]byte
	copy(key[:], r.Trace[:])
	copy(key[16:], r.ID[:])
	binary.LittleEndian.PutUint64(key[24:], uint64(r.Start))
	binary.LittleEndian.PutUint64(key[32:], uint64(r.End))
	key[40], key[41] = byte(r.Kind), byte(vocab.Number(r.Result.Outcome))
	return Hash(max(xxh3.Hash(key[:]), 1))
}

// Compare orders records by end, then start, then id, whatever order they arrived in.
func Compare(a, b *Record) int {
	if a.End != b.End {
		return cmp.Compare(a.End, b.End)
	}
	return cmp.Or(
		cmp.Compare(a.Start, b.Start),
		bytes.Compare(a.ID[:], b.ID[:]),
		bytes.Compare(a.Trace[:], b.Trace[:]),
		cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Result.Outcome, b.Result.Outcome),
	)
}
