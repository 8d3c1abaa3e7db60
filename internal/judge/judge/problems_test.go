package judge_test

import (
	"testing"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestProblemsNameWhatDecidedTheVerdict(t *testing.T) {
	send := agenttest.Tool("send_email", `{"to":"ops"}`, "").Failed("refused")
	read := agenttest.Tool("read_file", `{"path":"a"}`, "").Failed("refused")
	withoutEvidence := rules{}
	withoutEvidence.check(t, []script{
		{
			"one for each way of failing", agenttest.Run(agenttest.FailedWrite("a"), agenttest.FailedWrite("b"), send, read),
			`failed/unresolved_action problems.#=2 problem_details.#.tool=["send_email","write_file"] evidence.#=0`,
		},
		{"the model", agenttest.Agent(send, agenttest.LLM().Failed("refused")), "failed/llm_error problems.#=1 problem_details.0.tool="},
		{"a tool that ends the run", agenttest.Agent(agenttest.LLM(), send).Failed("refused"), "failed/run_error problem_details.0.tool=send_email"},
		{"the run", agenttest.Run(read).Failed("refused"), "failed/run_error problems.#=1 problem_details.0.tool="},
		{"a degraded run", agenttest.Run(read), "degraded/ended_on_failure problem_details.0.tool=read_file"},
		{"none when ignored", agenttest.Run(send.WithBool("side", true)), "clean/clean problems= tool.ignored=1"},
		{"none once redone", agenttest.Run(agenttest.FailedWrite("a"), agenttest.Write("a")), "recovered/redone problems="},
	})
}
