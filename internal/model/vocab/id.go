package vocab

import (
	"encoding/hex"
	"fmt"
)

// TraceID converts to and from pcommon.TraceID.
type TraceID [16]byte

// SpanID converts to and from pcommon.SpanID.
type SpanID [8]byte

// Packed is a set of attributes in serialized form: see wire.Pack.
type Packed string

func (id TraceID) String() string { return hex.EncodeToString(id[:]) }

// IsZero reports whether the id is absent.
func (id TraceID) IsZero() bool { return id == TraceID{} }

// MarshalText implements encoding.TextMarshaler.
func (id TraceID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *TraceID) UnmarshalText(text []byte) error { return parseID(text, id[:]) }

func (id SpanID) String() string { return hex.EncodeToString(id[:]) }

// IsZero reports whether the id is absent.
func (id SpanID) IsZero() bool { return id == SpanID{} }

// MarshalText implements encoding.TextMarshaler.
func (id SpanID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *SpanID) UnmarshalText(text []byte) error { return parseID(text, id[:]) }

func parseID(text, into []byte) error {
	if len(text) != 2*len(into) {
		return fmt.Errorf("id %.64q does not have %d hex digits", string(text), 2*len(into))
	}
	_, err := hex.Decode(into, text)
	return err
}
