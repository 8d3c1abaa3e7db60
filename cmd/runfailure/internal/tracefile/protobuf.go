package tracefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	// resourceSpansTag starts each entry of a request's only field.
	resourceSpansTag = 0x0a
	frameHeaderBytes = 4
)

// isFramed recognizes the file exporter's framing: a 32-bit length before each message.
func isFramed(head []byte) bool {
	if len(head) <= frameHeaderBytes || !isBinary(head[0]) {
		return false
	}
	size, message := binary.BigEndian.Uint32(head), head[frameHeaderBytes:]
	if size == 0 {
		return isFramed(message)
	}
	return size <= maxItemBytes && (message[0] == resourceSpansTag || message[0] == '{' || bytes.HasPrefix(message, zstdMagic))
}

// frames reads messages that may each be protobuf or JSON, compressed or not.
func (d *decoder) frames(in *bufio.Reader, layer int) {
	for number := 1; d.refusal == nil; number++ {
		var size uint32
		err := binary.Read(in, binary.BigEndian, &size)
		if errors.Is(err, io.EOF) {
			return
		}
		var message bytes.Buffer
		if err == nil {
			err = readItem(&message, in, uint64(size))
		}
		if err != nil {
			d.note(fmt.Errorf("message %d: %w", number, readFailure(err)))
			return
		}
		inner := decoder{consume: d.consume}
		inner.stream(&message, layer+1)
		d.refusal, d.sawTraces, d.sawMetrics = inner.refusal, d.sawTraces || inner.sawTraces, d.sawMetrics || inner.sawMetrics
		for _, problem := range inner.all() {
			d.note(fmt.Errorf("message %d: %w", number, problem))
		}
	}
}

// protobuf reads a bare request, or several end to end, a resource at a time.
func (d *decoder) protobuf(in *bufio.Reader) {
	for offset := 0; d.refusal == nil; {
		tag, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil && tag != resourceSpansTag {
			err = errNotTraces
		}
		var size uint64
		if err == nil {
			size, err = binary.ReadUvarint(in)
		}
		request := bytes.NewBuffer(binary.AppendUvarint([]byte{tag}, size))
		if err == nil {
			err = readItem(request, in, size)
		}
		if err != nil {
			d.note(fmt.Errorf("protobuf at byte %d: %w", offset, readFailure(err)))
			return
		}
		if err := d.protobufRequest(request.Bytes()); err != nil {
			d.note(fmt.Errorf("protobuf at byte %d: %w (%w)", offset, errNotTraces, err))
		}
		offset += request.Len()
	}
}

// protobufRequest tells the signals apart by their items, whose fields have other wire types.
func (d *decoder) protobufRequest(request []byte) error {
	traces, notTraces := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(request)
	if notTraces == nil {
		d.emit(traces)
		return nil
	}
	if logs, err := (&plog.ProtoUnmarshaler{}).UnmarshalLogs(request); err == nil {
		d.emitLogs(logs)
		return nil
	}
	if metrics, err := (&pmetric.ProtoUnmarshaler{}).UnmarshalMetrics(request); err == nil && metrics.DataPointCount() > 0 {
		d.sawMetrics = true
		return nil
	}
	return notTraces
}

// readItem allocates as the bytes come, since a damaged length can be any number.
func readItem(into *bytes.Buffer, in io.Reader, size uint64) error {
	if size > maxItemBytes {
		return errTooLarge
	}
	_, err := io.CopyN(into, in, int64(size))
	return err
}
