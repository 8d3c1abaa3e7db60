package vocab

// Basis is the evidence that decided a call's outcome.
type Basis string

// The values of Basis.
const (
	BasisNone         Basis = ""
	BasisStatus       Basis = "status" // span status, an exception or the dialect's own error flag
	BasisResult       Basis = "result" // the structure of the result
	BasisFinishReason Basis = "finish_reason"
	BasisDeclared     Basis = "declared" // runfailure.call.declared
	BasisOKWhen       Basis = "ok_when"
	BasisFailedWhen   Basis = "failed_when"
	BasisRequest      Basis = "request" // a request in a model's reply that has no span
	BasisAnswer       Basis = "answer"  // what the framework told the model about the call
)

var basisValues = []Basis{
	BasisStatus, BasisResult, BasisFinishReason, BasisDeclared, BasisOKWhen,
	BasisFailedWhen, BasisRequest, BasisAnswer,
}

// Values implements Enum.
func (Basis) Values() []Basis { return basisValues }

func (b Basis) String() string { return string(b) }

// TargetSource is where a call's target came from.
type TargetSource string

// The values of TargetSource.
const (
	TargetSourceNone       TargetSource = ""
	TargetSourceHidden     TargetSource = "hidden"     // the arguments were left out, redacted or cut
	TargetSourceMissing    TargetSource = "missing"    // the call never had one: its arguments were broken or name nothing
	TargetSourceDeclared   TargetSource = "declared"   // runfailure.call.target
	TargetSourceRule       TargetSource = "rule"       // the tool's target rule
	TargetSourceIdentifier TargetSource = "identifier" // path, URL or id arguments
	TargetSourceTitle      TargetSource = "title"      // a title, name or recipient
	TargetSourceArguments  TargetSource = "arguments"  // all arguments but payload and noise
	TargetSourceCommand    TargetSource = "command"    // a command line
)

var targetSourceValues = []TargetSource{
	TargetSourceHidden, TargetSourceMissing, TargetSourceDeclared, TargetSourceRule, TargetSourceIdentifier,
	TargetSourceTitle, TargetSourceArguments, TargetSourceCommand,
}

// Values implements Enum.
func (TargetSource) Values() []TargetSource { return targetSourceValues }

func (t TargetSource) String() string { return string(t) }

// Visible reports whether the target can be compared with another.
func (t TargetSource) Visible() bool { return t != TargetSourceNone && t != TargetSourceHidden }
