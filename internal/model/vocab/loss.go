package vocab

// Loss is why some of a run's evidence may be missing.
type Loss string

// The values of Loss.
const (
	LossNone      Loss = ""
	LossMemory    Loss = "memory"    // memory_limit_mib
	LossCalls     Loss = "calls"     // max_calls_per_run
	LossDuration  Loss = "duration"  // max_run_duration
	LossRestart   Loss = "restart"   // the collector stopped or started during the run, with no journal
	LossJournal   Loss = "journal"   // the journal was damaged
	LossRebalance Loss = "rebalance" // Kafka offsets were skipped
	LossTenants   Loss = "tenants"   // metadata_cardinality_limit
	LossExpired   Loss = "expired"   // more of the run came after its records were let go
	LossRules     Loss = "rules"     // the rules changed between two calls of a tool with once: true
)

var lossValues = []Loss{
	LossMemory, LossCalls, LossDuration, LossRestart, LossJournal,
	LossRebalance, LossTenants, LossExpired, LossRules,
}

// Values implements Enum.
func (Loss) Values() []Loss { return lossValues }

func (l Loss) String() string { return string(l) }

// Voids reports whether the loss may have taken the redo of a failure that is still seen.
// The others take a run's beginning or a comparison, so a failure that is seen stands.
func (l Loss) Voids() bool {
	return l != LossNone && l != LossRestart && l != LossRebalance && l != LossExpired && l != LossRules
}
