package vocab

// Basis is the evidence that decided a call's outcome.
type Basis uint8

// The values of Basis.
const (
	BasisNone   Basis = iota
	BasisStatus       // span status, an exception or the dialect's own error flag
	BasisResult       // the structure of the result
	BasisFinishReason
	BasisDeclared // runfailure.call.declared
	BasisOKWhen
	BasisFailedWhen
	BasisRequest // a request in a model's reply that has no span
	BasisAnswer  // what the framework told the model about the call
)

var basisNames = names[Basis]{
	"", "status", "result", "finish_reason", "declared", "ok_when", "failed_when", "request", "answer",
}

func (b Basis) String() string { return basisNames.of(b) }

// MarshalText implements encoding.TextMarshaler.
func (b Basis) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Basis) UnmarshalText(text []byte) error { return basisNames.parse(text, b) }

// TargetSource is where a call's target came from.
type TargetSource uint8

// The values of TargetSource.
const (
	TargetSourceNone       TargetSource = iota
	TargetSourceHidden                  // the arguments were left out, redacted or cut
	TargetSourceMissing                 // the call never had one: its arguments were broken or name nothing
	TargetSourceDeclared                // runfailure.call.target
	TargetSourceRule                    // the tool's target rule
	TargetSourceIdentifier              // path, URL or id arguments
	TargetSourceTitle                   // a title, name or recipient
	TargetSourceArguments               // all arguments but payload and noise
	TargetSourceCommand                 // a command line
)

var targetSourceNames = names[TargetSource]{
	"", "hidden", "missing", "declared", "rule", "identifier", "title", "arguments", "command",
}

func (t TargetSource) String() string { return targetSourceNames.of(t) }

// MarshalText implements encoding.TextMarshaler.
func (t TargetSource) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *TargetSource) UnmarshalText(text []byte) error { return targetSourceNames.parse(text, t) }

// Visible reports whether the target can be compared with another.
func (t TargetSource) Visible() bool { return t != TargetSourceNone && t != TargetSourceHidden }
