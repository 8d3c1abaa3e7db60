package tracefile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	bufferBytes = 64 << 10
	sniffBytes  = 256
	// maxLayers bounds nested compression and framing.
	maxLayers = 4
)

var (
	gzipMagic    = []byte{0x1f, 0x8b}
	zstdMagic    = []byte{0x28, 0xb5, 0x2f, 0xfd}
	zipMagic     = []byte("PK\x03\x04")
	parquetMagic = []byte("PAR1")
)

// stream peels off compression and framing, then decodes what is inside.
func (d *decoder) stream(source io.Reader, layer int) {
	in := bufio.NewReaderSize(&stickyReader{source: source}, bufferBytes)
	head, err := in.Peek(sniffBytes)
	switch {
	case len(head) == 0:
		if !errors.Is(err, io.EOF) {
			d.note(readFailure(err))
		}
	case layer > maxLayers:
		d.note(errNotTraces)
	case bytes.HasPrefix(head, gzipMagic):
		d.gzip(in, layer)
	case bytes.HasPrefix(head, zstdMagic):
		d.zstd(in, layer)
	case bytes.HasPrefix(head, zipMagic):
		d.note(zipArchive)
	case bytes.HasPrefix(head, parquetMagic):
		d.note(parquetFile)
	case isFramed(head):
		d.frames(in, layer)
	case head[0] == resourceSpansTag && slices.ContainsFunc(head, isBinary):
		d.protobuf(in)
	default:
		d.json(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	}
}

// isBinary tells protobuf, which starts with the byte of a newline, from text.
func isBinary(b byte) bool { return b < ' ' && !isSpace(b) }

func (d *decoder) gzip(in io.Reader, layer int) {
	inner, err := gzip.NewReader(in)
	if err != nil {
		d.note(readFailure(err))
		return
	}
	d.stream(inner, layer+1)
}

func (d *decoder) zstd(in io.Reader, layer int) {
	inner, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxItemBytes))
	if err != nil {
		d.note(err)
		return
	}
	defer inner.Close()
	d.stream(inner, layer+1)
}

func readFailure(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	return err
}

// stickyReader repeats its source's error, which bufio reports only once.
type stickyReader struct {
	source io.Reader
	err    error
}

func (s *stickyReader) Read(into []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(into)
	}
	return n, s.err
}
