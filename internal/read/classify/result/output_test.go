package result

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var piped = Call{Effect: vocab.EffectShell, IsCheck: true, Masked: true, Delivers: true, Arguments: "make chart; vitest; cd docs; ./gradlew"}

// printed has at least one line for each row of summaries.
var printed = map[record.Output][]string{
	testsFailed: {
		"nox > Session tests failed.", "0 scenarios passed, 1 failed, 0 skipped", "  1 test failed", "  ✖  1 of 2 failed (50%)  00:04", "ok 1 a\nnot ok 2 b",
		"=== 1 failed, 2 passed in 0.1s ===", "\x1b[31m2 errors\x1b[0m in 1s\r", "2 failed, 9 passed", "FAILED a.py::test_b - no", "ERROR a.py - no",
		"a.py::test_b FAILED  [ 50%]", "=== FAILURES ===", "!!! Interrupted: 1 error during collection !!!", "FAILED (errors=1)",
		"tests finished: 4 passed, 2 exceptions", "evaluation failed :( (3 seconds)", "Tests:  1 failed, 3 total", " FAIL  a.test.ts > adds",
		" Tests  1 failed | 3 passed (4)", "3 passing\n1 failing", "2 failed", "# fail 1", "✖ failing tests:", "1 fail", "FAILED | 1 passed | 1 failed",
		"npm ERR! Test failed.", "ok  \tx/a\t0.1s\nFAIL\tx/b\t0.1s", "FAIL  x/b [build failed]", "FAIL\t./a [setup failed]\nFAIL\tx/b\t0.1s",
		"test result: FAILED. 1 passed", "error: test failed, to rerun",
		"[ERROR] Tests run: 3, Failures: 0, Errors: 1", "3 tests completed, 1 failed", "Failed!  - Failed: 1", "3 examples, 1 failure",
		"3 runs, 5 assertions, 0 failures, 1 errors", "1 doctest, 3 tests, 1 failure", "FAILURES!", "50% tests passed, 1 tests failed out of 2",
		"Tests: 1 skipped, 2 failed, 3 total", "DONE 9 tests, 1 failure in 1s", "error: test run failed", "[error] Failed: Total 3, Failed 1",
		"Executed 2 out of 2 tests: 1 test passes and 1 fails locally.", "Executed 4 tests, with 1 failure (0 unexpected)", "00:02 +3 -1: Some tests failed.",
		"1 failed in 1s\nerror: failed to push some refs",
	},
	refused: {
		" ! [remote rejected] a -> a\nerror: failed to push some refs", "remote: Permission to a/b.git denied to ada.", "fatal: Authentication failed for 'a'",
		"denied: requested access to the resource is denied", "Error from server (Forbidden): error when creating a\nmake: *** [Makefile:3: a] Error 1", "npm error code E403",
	},
	testsPassed: {
		"1 scenario passed, 0 failed, 0 skipped", "  1 test passed", "  ✔  All specs passed!  00:04",
		"3 passed, 2 xfailed in 1s", "Ran 3 tests in 1s\n\nOK", "tests finished: 4 passed", "congratulations :) (3 seconds)", "Tests: 3 passed, 3 total",
		"Tests  3 passed (3)", "3 passing (2ms)", "3 passed (1.2s)", "ℹ fail 0", "ok | 3 passed | 0 failed", "ok  \tx/a\t(cached)",
		"test result: ok. 9 passed; 0 failed", "Passed!  - Failed: 0", "3 examples, 0 failures", "3 runs, 5 assertions, 0 failures, 0 errors",
		"3 tests, 0 failures", "OK (3 tests, 5 assertions)", "100% tests passed, 0 tests failed out of 2", "00:02 +3: All tests passed!",
		"Executed 4 tests, with 0 failures",
	},
	buildFailed: {
		"Found 2 errors in 1 file", "Found 1 error.", "npm error Lifecycle script `lint` failed", " ELIFECYCLE  Command failed.",
		"error Command failed with exit code 2.", "a.ts(1,2): error TS2304: no", "✖ 2 problems (1 error, 1 warning)", "./a.go:3:2: undefined: b",
		"error: could not compile `a`", "[INFO] BUILD FAILURE", "[ERROR] Failed to execute goal a", "[ERROR] [Help 1] http://a", "BUILD FAILED in 3s",
		"FAILURE: Build failed with an exception.", "Build FAILED.", "make: *** [Makefile:3: a] Error 2", "ERROR: failed to solve: no",
		"error: failed to push some refs", "fatal: The current branch a has no upstream branch.", "│ Error: creating a bucket",
		"2 errors, 0 warnings, 0 informations", "Failed to compile.", "error during build:", "vet: a.go:3:2: undefined: b", "** TEST FAILED **",
		"ninja: build stopped: subcommand failed.", "a.c:1:19: error: ‘x’ undeclared", "lib/b.hpp:1:10: fatal error: no.h: No such file",
		"A.java:1: error: cannot find symbol", "compilation terminated.", "collect2: error: ld returned 1 exit status",
		"clang++: error: linker command failed with exit code 1", "1 warning and 2 errors generated.", "error[E0425]: cannot find value `x`",
		"error: aborting due to 1 previous error", "lint.........Failed", "webpack 5.114.4 compiled with 1 error in 447 ms", "2 issues:\n* errcheck: 2",
		"  × Some errors were emitted while running checks.", "1 file inspected, 3 offenses detected, 2 offenses autocorrectable",
		"web : ok=0    changed=0    unreachable=0    failed=1    skipped=0", "06:00:01  Done. PASS=3 WARN=0 ERROR=1 SKIP=4 TOTAL=8",
	},
	buildPassed: {
		"webpack 5.114.4 compiled successfully in 361 ms", "0 issues.", "1 file inspected, no offenses detected", "Done. PASS=1 WARN=1 ERROR=0 SKIP=0 TOTAL=2",
		"Success: no issues found", "All checks passed!", "Finished `dev` profile target(s) in 1s", "[INFO] BUILD SUCCESS", "BUILD SUCCESSFUL in 3s",
		"Build succeeded.", "   1a2b..3c4d  a -> a", "Everything up-to-date", "Apply complete! Resources: 1 added", "** BUILD SUCCEEDED **", "✓ built in 1s",
	},
	neverRan: {
		"no tests ran in 0.1s", "ERROR: file or directory not found: a.py", "pytest: error: unrecognized arguments: --fast", "Ran 0 tests in 0.0s\nOK",
		"/bin/python3: No module named pytest", "ModuleNotFoundError: No module named 'nose'", "python: can't open file 'a.py'", "No tests found",
		"No test files found", "npm error Missing script: \"test\"", "make: *** No rule to make target 'chart'.  Stop.", "sh: 1: vitest: not found",
		"bash: line 1: cd: docs: No such file or directory", "zsh: command not found: vitest", "3 deselected in 0.1s",
		"error: Failed to spawn: `vitest`", "Error: Cannot find module '/app/vitest'", "npm error could not determine executable to run",
		"error: no test target named `a`", "bash: ./gradlew: Permission denied", "'vitest' is not recognized as an internal or external command,",
		"npm error enoent Could not read package.json", "go: go.mod file not found in current directory", "error: could not find `Cargo.toml` in `/a`",
		"make: *** No targets specified and no makefile found.  Stop.",
		"FAIL\t./a/... [setup failed]\nFAIL",
		"ERROR: chart (unittest.loader._FailedTest)\nModuleNotFoundError: No module named 'chart'\nFAILED (errors=1)",
	},
	record.OutputNone: {
		"test_failed_login PASSED", "seen: 2 failed logins", "ERROR    root:a.py:3 no", "✓ reports 1 failing", "Found 2 errors (2 fixed, 0 remaining).",
		"make: [Makefile:3: a] Error 1 (ignored)", "make: *** [Makefile:3: a] Error 141", "sh: 1: git: not found", "FAIL fast is on",
		"Error: Cannot find module './tides'", "0 errors, 2 warnings, 0 informations", `Error from server (NotFound): pods "a" not found`,
		"w.c:1:16: warning: unused variable ‘error: ’", "2 warnings generated.", "not ok 3 b # TODO", "1 file inspected, 2 offenses detected, 2 offenses corrected",
		"web : ok=1    changed=1    unreachable=0    failed=0    skipped=0", `a.c:12:  puts("error: no");`,
		"2 failed in 1s\n" + strings.Repeat("a later line\n", 1000),
	},
}

func TestSummaries(t *testing.T) {
	for want, outputs := range printed {
		for _, output := range outputs {
			found := new(Reader).Read("exit code 0\n"+output, piped)
			assert.Equal(t, want, found.Output, output)
			if want != neverRan {
				assert.Equal(t, want.Failed(), found.Cause != vocab.CauseNone, output)
			}
			assert.Zero(t, new(Reader).Read("exit code 0\n"+output, command), "from no check: %s", output)
		}
	}
}

func TestEveryRowOfSummariesHasASample(t *testing.T) {
	reader := Reader{call: piped}
	for i := range summaries {
		row := &summaries[i]
		assert.True(t, slices.ContainsFunc(printed[row.means], func(output string) bool { return reader.find(row, output) != "" }), "%s: %s", row.of, row.line)
	}
}

func TestAnExitCodeThatIsTheChecksOwnOutweighsItsOutput(t *testing.T) {
	plain := Call{Effect: vocab.EffectShell, IsCheck: true}
	assert.Zero(t, new(Reader).Read("exit code 0\n2 failed in 1s", plain))
	assert.Equal(t, record.OutputNone, new(Reader).Read("exit code 1\n3 passed in 1s", plain).Output)
	assert.Equal(t, testsFailed, new(Reader).Read("2 failed in 1s", plain).Output)
}
