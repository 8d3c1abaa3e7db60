package render

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

// spool is a list of byte strings in a temporary file. An entry is a byte that
// is 1 until it is removed, a 32-bit length, and the string.
type spool struct {
	file TempFile
	size int64
}

const entryHeader = 5

func newSpool() (*spool, error) {
	file, err := NewTempFile()
	return &spool{file: file}, err
}

func (s *spool) add(data []byte) (offset int64, err error) {
	entry := append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(data))), data...)
	if _, err := s.file.WriteAt(entry, s.size); err != nil {
		return 0, err
	}
	offset = s.size
	s.size += int64(len(entry))
	return offset, nil
}

func (s *spool) remove(offset int64) error {
	_, err := s.file.WriteAt([]byte{0}, offset)
	return err
}

func (s *spool) copyTo(out io.Writer) error {
	entries := bufio.NewReader(io.NewSectionReader(s.file, 0, s.size))
	for {
		var header [entryHeader]byte
		if _, err := io.ReadFull(entries, header[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		destination := out
		if header[0] == 0 {
			destination = io.Discard
		}
		if _, err := io.CopyN(destination, entries, int64(binary.BigEndian.Uint32(header[1:]))); err != nil {
			return err
		}
	}
}

func (s *spool) close() error { return s.file.Close() }
