package judge_test

import (
	"fmt"
	"testing"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func commandLine(command string) string { return fmt.Sprintf(`{"command":%q}`, command) }

func printing(command string, code int, output string) Step {
	return Tool("bash", commandLine(command), fmt.Sprintf(`{"exit_code":%d,"stdout":%q}`, code, output))
}

func TestAnExitCodeThatTheLinePrints(t *testing.T) {
	const echoed = `cd web && npm test >log 2>&1; echo "rc=$?"`
	defaults.check(t, []script{
		{"fails", Run(printing(echoed, 0, "rc=2\n")), left + " evidence.0.exit_code=2"},
		{"requested first", Run(Ask("bash", commandLine(echoed)), printing(echoed, 0, "rc=2")), left},
		{"redoes", Run(shell("npm test", 1), printing(echoed, 0, "rc=0")), putRight},
		{"is the first of a pipeline", Run(printing("cd web && npm test 2>&1 | tee log | tail; echo ${PIPESTATUS[0]}", 0, "1")), left},
		{"is that of what feeds the check", Run(shell("npm test", 1), printing("yes | npm test | tail; echo ${PIPESTATUS[0]}", 0, "0")), inDoubt},
		{"is not shown", Run(shell("npm test", 1), printing(echoed, 0, "0")), inDoubt},
		{"is a filter's", Run(printing("npm test | grep -q FAIL; echo $?", 0, "1")), "clean/clean"},
		{"is a filter's, and proves nothing", Run(shell("npm test", 1), printing("npm test | tail; echo $?", 0, "0")), inDoubt},
		{"is another check's", Run(shell("npm test", 1), printing("npm test; make lint; echo $?", 0, "0")), inDoubt},
		{"is no check's", Run(printing("grep -q a b; echo $?", 0, "1")), "clean/clean"},
	})
}

func TestARefusedDeliveryHasTheCategoryOfItsRefusal(t *testing.T) {
	const (
		is     = left + " evidence.0.category="
		failed = "\nerror: failed to push some refs to 'origin'"
	)
	defaults.check(t, []script{
		{"no right", Run(printing("git push", 128, "remote: Permission to a/b.git denied to ada.")), is + "permission"},
		{"protected", Run(printing("git push | tail", 0, " ! [remote rejected] a -> a (protected branch hook declined)"+failed)), is + "permission"},
		{"behind", Run(printing("git push", 1, " ! [rejected] a -> a (fetch first)"+failed)), is + "conflict"},
		{"no login", Run(printing("npm publish", 1, "npm error code ENEEDAUTH")), is + "auth"},
		{"no network", Run(printing("git push", 128, "fatal: unable to access 'https://a.test/': Could not resolve host: a.test")), is + "unavailable"},
		{"a hook's tests", Run(printing("git push", 1, "PermissionError: no\n1 failed in 1s"+failed)), is + "check_failed"},
		{"a test that prints a refusal", Run(printing("pytest -s | tail", 0, "Error from server (Forbidden): error when creating a\n1 passed in 1s")), "clean/clean"},
	})
}
