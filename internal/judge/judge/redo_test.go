package judge_test

import (
	"strings"
	"testing"

	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestRedo(t *testing.T) {
	defaults.check(t, []script{
		{"nearest success", Run(FailedWrite("a"), Write("a"), Write("a")), "recovered/redone evidence.0.redone_by=#4"},
		{"earlier success", Run(Write("a"), FailedWrite("a")), "failed/unresolved_action"},
		{"other target", Run(FailedWrite("a"), Write("b")), "failed/unresolved_action"},
		{"later target hidden", Run(FailedWrite("a"), hiddenWrite), "unknown/unverified_redo"},
		{"denied is no redo", Run(FailedWrite("a"), Write("a").With("runfailure.call.declared", "denied")), "failed/unresolved_action"},
		{"a write by a guess", Run(Write("a"), Tool("frobnicate", `{}`, "")), "clean/clean tool.writes=2 tool.writes_guessed=1"},
		{"possible duplicate", Run(lostCharge, charge), "recovered/redone tool.possible_duplicates=1 tool.writes=2 writes.counts=[1]"},
		{
			"id left out",
			Run(Tool("update_ticket", `{"name":"x"}`, "Error: ticket_id is required"), Tool("update_ticket", `{"name":"x","ticket_id":1}`, "")),
			`recovered/redone evidence.0.changed_arguments=["ticket_id"]`,
		},
		{
			"id left out, but about something else",
			Run(Tool("create_page", `{"title":"x"}`, "Error: no"), Tool("create_page", `{"title":"y","parent_id":1}`, "")),
			"failed/unresolved_action",
		},
		{"part of the target left out", Run(FailedWrite("a"), Tool("write_file", `{"path":"a","repo":"r"}`, "")), "recovered/redone"},
		{"part left out, and the rest differs", Run(FailedWrite("a"), Tool("write_file", `{"path":"b","repo":"r"}`, "")), "failed/unresolved_action"},
		{"a declared target was never left out", Run(Tool("create_page", `{}`, "Error: no").With("runfailure.call.target", "x"), Tool("create_page", `{"title":"y"}`, "")), "failed/unresolved_action"},
		{"broken wrapper", Run(Ask("run_action", `{"action":`), Ask("run_action", closeTicket), Tool("run_action", closeTicket, "")), "recovered/redone"},
		{"both checks pass later", Run(shell("make lint && make test", 2), shell("make test", 0), shell("make lint", 0)), "recovered/redone evidence.0.redone_by=#5"},
		{"one check passes later", Run(shell("make lint && make test", 2), shell("make lint", 0)), "failed/unresolved_action"},
		{"files pass one by one", Run(shell("pytest a b", 1), shell("pytest b", 0), shell("pytest a", 0)), "recovered/redone evidence.0.redone_by=#5"},
		{"one file is left", Run(shell("pytest a b", 1), shell("pytest b c", 0)), "failed/unresolved_action"},
		{"sources compile apart but do not link", Run(shell("gcc a.c b.c", 1), shell("gcc -c a.c", 0), shell("gcc -c b.c", 0)), "failed/unresolved_action"},
		{"masked pass", Run(shell("pytest", 1), shell("pytest || true", 0)), "unknown/unverified_redo"},
		{"same masked line", Run(shell("pytest | tail", 1), shell("pytest | tail", 0)), "unknown/unverified_redo"},
		{"a redo ends a loop", Run(shell("pytest", 1), shell("pytest", 1), shell("pytest", 1), shell("pytest -q", 0)), "recovered/redone"},
	})
}

func TestWhichPassCoversAFailure(t *testing.T) {
	const covered, doubted, uncovered = "recovered/redone", "unknown/unverified_redo", "failed/unresolved_action"
	var scripts []script
	for _, c := range [][3]string{
		{"pytest tests/a.py::T::test_x", "pytest tests/a.py", covered},
		{"pytest tests/a.py tests/unit/b.py", "pytest tests/", covered},
		{"pytest tests/a.py other/b.py", "pytest tests", uncovered},
		{"pytest tests_old/a.py", "pytest tests", uncovered},
		{"pytest tests", "pytest tests/a.py", uncovered},
		{"go test ./pkg/a", "go test ./pkg/...", covered},
		{"go test ./pkg/a", "go test ./pkg/a/...", covered},
		{"go test ./pkg/a", "go test ./pkg", uncovered},
		{"docker push team/app", "docker push team", uncovered},
		{"pytest tests -k easy", "pytest tests", covered},
		{"pytest tests -k easy", "pytest -k easy", covered},
		{"pytest tests", "pytest tests -k easy", uncovered},
		{"pytest tests/a.py", "pytest --ignore=e2e", doubted},
		{"scripts/test.sh api", "scripts/test.sh api --filter login", uncovered},
		{"python manage.py test shop.tests.CartTests.test_total", "python manage.py test shop", covered},
		{"python -m unittest shop.tests", "python -m unittest shop.tests.CartTests", uncovered},
		{"python -m unittest shop.tests", "python -m unittest shop.test", uncovered},
		{"jest cart.test.js", "jest cart", uncovered},
		{"./deploy.sh eu.example.com", "./deploy.sh eu", uncovered},
		{"pytest /workspace/tests/a.py", "pytest tests", covered},
		{"pytest -k hard", "pytest -k easy", doubted},
		{"pytest", "pytest --deselect=tests/a.py", uncovered},
		{"./gradlew test --tests FooTest", "./gradlew test", covered},
		{"mvn test -pl core", "mvn test", covered},
		{"mvn test -pl core -Dtest=A", "mvn test -pl core", covered},
		{"vitest run e2e/a.ts", "vitest run --exclude e2e", doubted},
		{"just deploy api/worker", "just deploy api", uncovered},
		{"npm test -- src/a/b.ts", "npm test -- src/a", covered},
		{"git push --tags", "git push -u origin feat", uncovered},
		{"pytest", "DRY_RUN=1 pytest", covered},
		{"mvn package", "mvn package -DskipTests", uncovered},
		{"git push", "git push -u origin feat", covered},
		{"git push origin main", "git -C repo push -u origin main --force", covered},
		{"git push", "git push origin other", uncovered},
		{"git push origin main", "git push -u origin feat", uncovered},
		{"git push origin feat", "git push origin --delete feat", uncovered},
		{"gh pr merge --squash 12", "gh pr merge --squash 13", uncovered},
	} {
		scripts = append(scripts, script{c[0] + ", then " + c[1], Run(shell(c[0], 1), shell(c[1], 0)), c[2]})
	}
	defaults.check(t, scripts)
}

func TestAnotherActionOnTheSameTargetProvesNothing(t *testing.T) {
	const redone, doubted = "recovered/redone", "unknown/unverified_redo"
	var scripts []script
	for _, c := range [][4]string{
		{"manage_order", `{"order_id":1,"action":"refund"}`, `{"order_id":1,"action":"add_note"}`, doubted},
		{"manage_order", `{"order_id":1,"action":"refund"}`, `{"order_id":1,"action":"refund","sum":2}`, redone},
		{"http_request", `{"url":"u","method":"POST"}`, `{"url":"u","method":"DELETE"}`, doubted},
		{"http_request", `{"url":"u","method":"POST"}`, `{"url":"u"}`, "failed/unresolved_action"},
		{"send_request", `{"url":"u","method":"POST"}`, `{"url":"u","method":"GET"}`, "failed/unresolved_action"},
		{"fetch", `{"url":"u","method":"POST"}`, `{"url":"u"}`, doubted},
		{"pay_invoice", `{"invoice_id":1,"method":"card"}`, `{"invoice_id":1,"method":"bank"}`, redone},
		{"send_email", `{"user_id":"me","to":"a"}`, `{"user_id":"me","to":"b"}`, doubted},
		{"send_email", `{"user_id":"me","to":"a","body":"x"}`, `{"user_id":"me","to":"a","body":"y"}`, redone},
		{"create_issue", `{"project_key":"P","summary":"a"}`, `{"project_key":"P","summary":"b"}`, doubted},
		{"create_page", `{"page_id":1,"title":"a"}`, `{"page_id":1,"title":"b"}`, redone},
		{"update_profile", `{"user_id":1,"name":"a"}`, `{"user_id":1,"name":"b"}`, redone},
		{"execute_sql", `{"project_id":1,"query":"INSERT"}`, `{"project_id":1,"query":"DROP TABLE a"}`, doubted},
		{"execute_sql", `{"db_path":"a.db","sql":"DELETE FROM a"}`, `{"db_path":"a.db","sql":"DELETE FROM b"}`, doubted},
		{"http_request", `{"url":"u","method":"post"}`, `{"url":"u","method":"POST"}`, redone},
		{"send_invoice", `{"id":1,"to":"a"}`, `{"id":1,"to":"b"}`, redone},
		{"create_http_monitor", `{"url":"u","method":"GET"}`, `{"url":"v","method":"GET"}`, "failed/unresolved_action"},
		{"search_api", `{"url":"u","method":"POST"}`, `{"url":"v","method":"POST"}`, "recovered/moved_on"},
		{"search_docs", `{"index_id":1,"query":"a"}`, `{"index_id":1,"query":"b"}`, redone},
		{"edit_file", `{"path":"a","operation":"replace"}`, `{"path":"a","operation":"insert"}`, redone},
	} {
		scripts = append(scripts, script{c[0] + c[1] + c[2], Run(Tool(c[0], c[1], "Error: no"), Tool(c[0], c[2], "")), c[3]})
	}
	defaults.check(t, scripts)
}

func TestAPatchIsRedoneFileByFile(t *testing.T) {
	patch := func(files ...string) Step {
		return Tool("apply_patch", `{"patch":"*** Update File: `+strings.Join(files, `\n+x\n*** Update File: `)+`"}`, "")
	}
	defaults.check(t, []script{
		{"split up", Run(patch("a", "b").Failed("no"), patch("b"), Write("a")), "recovered/redone evidence.0.redone_by=#5"},
		{"one file left", Run(patch("a", "b").Failed("no"), patch("a", "c")), "failed/unresolved_action"},
		{"within a larger one", Run(FailedWrite("a"), patch("a", "b")), "recovered/redone"},
	})
}

func TestTargetRuleThatMatchesNoArgument(t *testing.T) {
	user := rules{tools: []classify.Rule{{Name: "refund*", Target: []string{"order_id"}, Once: true}, {Name: "bash", Target: []string{"job"}}}, settings: defaults.settings}
	refund := func(arguments string) Step { return Tool("refund", arguments, "") }
	user.check(t, []script{
		{"another is no redo", Run(refund(`{"ref":1}`).Failed("no"), refund(`{"ref":2}`)), "failed/unresolved_action"},
		{"another is no duplicate", Run(refund(`{"ref":1}`), refund(`{"ref":2}`)), "clean/clean"},
		{"the same is a duplicate", Run(refund(`{"ref":1}`), refund(`{"ref":1}`)), "failed/duplicate_write"},
		{"only noise differs", Run(refund(`{"note":"a"}`), refund(`{"note":"a","timeout":3}`)), "failed/duplicate_write"},
		{"a shell keeps its checks", Run(shell("cd a && pytest", 1), shell("pytest", 0)), "recovered/redone"},
		{"only payload", Run(refund(`{"note":"a"}`), refund(`{"note":"b"}`)), "clean/clean"},
		{"left out, then given", Run(refund(`{"sum":1}`).Failed("no"), refund(`{"order_id":1,"sum":2}`)), "recovered/redone"},
	})
}

func TestUserRules(t *testing.T) {
	is := func(wanted string) func(string) bool { return func(name string) bool { return name == wanted } }
	user := rules{
		tools: []classify.Rule{{Name: "charge_*", Once: true}, {Name: "book_*"}, {Name: "ping", Effect: vocab.EffectRead}},
		settings: judge.Settings{
			MaxEvidence: 20, TrustHiddenTargets: true,
			Tolerations: []judge.Toleration{
				{Rule: "book_*", InService: is("another"), After: is("nothing")},
				{Rule: "book_*", InService: is(Service), After: is("escalate")},
			},
		},
	}
	booking, escalate := Tool("book_seat", `{"id":1}`, "Error: full"), Tool("escalate", `{}`, "")
	user.check(t, []script{
		{"once", Unsent(LLM(), charge, charge, charge), "failed/duplicate_write tool.duplicates=2"},
		{"tolerated after", Run(booking, escalate), "recovered/moved_on evidence.0.rule=book_*"},
		{"not tolerated before", Run(escalate, booking), "failed/unresolved_action evidence.0.rule="},
		{"a read by rule can still end badly", Run(Tool("ping", `{}`, "Error: down")), "degraded/ended_on_failure evidence.0.rule=ping"},
		{"hidden targets trusted", Run(hiddenWrite.Failed("no"), hiddenWrite), "recovered/redone evidence.0.rule=hidden_targets"},
	})
}
