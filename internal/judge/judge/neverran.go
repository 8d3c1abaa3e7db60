package judge

import (
	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
)

// standIns lists, for a check that never ran, the goals of the checks that can take its place.
// Nothing takes that of a push or a pull request, and a linter does not take that of the tests.
var standIns = map[record.Goal][]record.Goal{
	record.GoalAny:     {record.GoalAny, record.GoalTest, record.GoalBuild},
	record.GoalBuild:   {record.GoalAny, record.GoalTest, record.GoalBuild},
	record.GoalTest:    {record.GoalAny, record.GoalTest},
	record.GoalDeploy:  {record.GoalDeploy},
	record.GoalPublish: {record.GoalPublish},
}

// replaced says how well later passes show that the agent found another way to run checks that could not start.
func (s *successes) replaced(failure *assemble.Call) proof {
	if failure.Result.Output != record.OutputNeverRan {
		return unproven
	}
	weakest, blamed := proven, false
	for _, check := range failure.Tool.Action.Checks {
		if check.Blameless {
			continue
		}
		best := unproven
		for _, goal := range standIns[check.Goal] {
			best = max(best, s.byGoal[goal])
		}
		weakest, blamed = min(weakest, best), true
	}
	if !blamed {
		return unproven
	}
	return weakest
}
