package result

import "github.com/runfailure/runfailure/internal/model/record"

const (
	testsPassed, testsFailed = record.OutputTestsPassed, record.OutputTestsFailed
	buildPassed, buildFailed = record.OutputBuildPassed, record.OutputBuildFailed
	neverRan                 = record.OutputNeverRan
)

// summaries are the lines in which runners sum up. A row is the program, a text that the line
// has in it, a pattern for the whole line without its indent, and what it means. Any failure
// wins over never having run, and that over a pass. What a pattern captures has to be in the command line.
var summaries = []summary{
	row("pytest", " in ", `^[= ]*(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ [\w ]+)* in \d`, testsFailed),
	row("pytest", "FAILED ", `^FAILED \S+\.py::`, testsFailed),
	row("pytest", " passed", `^[= ]*[1-9]\d* passed(?:, \d+ [\w ]+)* in \d`, testsPassed),
	row("pytest", "no tests ran", `^[= ]*no tests ran in \d`, neverRan),
	row("pytest", "ERROR: ", `^ERROR: (?:file or directory )?not found: `, neverRan),
	row("pytest", "error: unrecognized", `^\S*(?:pytest|py\.test|__main__\.py|runtests\.py): error: unrecognized arguments`, neverRan),
	row("unittest", "FAILED (", `^FAILED \((?:failures|errors|unexpected successes)=\d`, testsFailed),
	row("unittest", "OK", `^OK(?: \((?:skipped|expected failures)=\d.*\))?$`, testsPassed),
	row("unittest", "Ran 0 tests", `^Ran 0 tests in \d`, neverRan),
	row("SymPy", "tests finished: ", `^[= ]*tests finished: .*\b[1-9]\d* (?:failed|exceptions)`, testsFailed),
	row("SymPy", "tests finished: ", `^[= ]*tests finished: [1-9]\d* passed`, testsPassed),
	row("mypy", "Found ", `^Found [1-9]\d* errors? in \d+ files?`, buildFailed),
	row("mypy", "Success: ", `^Success: no issues found`, buildPassed),
	row("Ruff", "Found ", `^Found [1-9]\d* errors?\.$`, buildFailed),
	row("Ruff", "All checks passed", `^All checks passed!$`, buildPassed),
	row("Python", ": No module named ", `^\S*python[\d.]*(?:\.exe)?: No module named `, neverRan),
	row("Python", "ModuleNotFoundError: ", `^ModuleNotFoundError: No module named `, neverRan),
	row("Python", "can't open file", `^\S+: can't open file `, neverRan),

	row("Jest", " failed", `^(?:Tests|Test Suites): +[1-9]\d* failed`, testsFailed),
	row("Jest", "Tests: ", `^Tests: +(?:\d+ \w+, )*[1-9]\d* passed, \d+ total`, testsPassed),
	row("Jest", "No tests found", `^No tests found`, neverRan),
	row("Vitest", " failed", `^(?:Tests|Test Files) +[1-9]\d* failed`, testsFailed),
	row("Vitest", "Tests ", `^Tests +[1-9]\d* passed`, testsPassed),
	row("Vitest", "No test files found", `^(?:Error: )?No test files found`, neverRan),
	row("Mocha", " failing", `^[1-9]\d* failing$`, testsFailed),
	row("Mocha", " passing", `^[1-9]\d* passing(?: \(\w+\))?$`, testsPassed),
	row("Playwright", " failed", `^[1-9]\d* failed$`, testsFailed),
	row("Playwright", " passed (", `^[1-9]\d* passed \([\d.]+\w+\)$`, testsPassed),
	row("node --test", " fail ", `^(?:#|ℹ) fail [1-9]`, testsFailed),
	row("node --test", " failing tests:", `^✖ failing tests:$`, testsFailed),
	row("node --test", " fail 0", `^(?:#|ℹ) fail 0$`, testsPassed),
	row("Bun", " fail", `^[1-9]\d* fail$`, testsFailed),
	row("npm", "Missing script", `^npm (?:ERR!|error) Missing script`, neverRan),
	row("npm", "Test failed", `^npm ERR! Test failed`, testsFailed),
	row("TypeScript", "error TS", `^(?:\S+(?::| -) )?error TS\d+: `, buildFailed),
	row("ESLint", " problem", `^✖ \d+ problems? \([1-9]\d* errors?`, buildFailed),

	row("go test", "FAIL", `^(?:FAIL(?:\t\S+.*)?|--- FAIL: .*)$`, testsFailed),
	row("go test", "ok  ", `^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))(?:\s+coverage.*)?$`, testsPassed),
	row("Cargo", "test result: ", `^test result: FAILED\.`, testsFailed),
	row("Cargo", "error: test failed", `^error: test failed`, testsFailed),
	row("Cargo", "test result: ", `^test result: ok\. \d+ passed`, testsPassed),
	row("Cargo", "could not compile", `^error: could not compile `, buildFailed),
	row("Cargo", "Finished ", `^Finished .* target\(s\) in \d`, buildPassed),
	row("Maven", "BUILD FAILURE", `^\[\w+\] BUILD FAILURE$`, buildFailed),
	row("Maven", "Failed to execute goal", `^\[ERROR\] Failed to execute goal `, buildFailed),
	row("Maven", "[Help 1]", `^\[ERROR\] \[Help 1\] http`, buildFailed),
	row("Maven", "Tests run: ", `^(?:\[\w+\] )?Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])`, testsFailed),
	row("Maven", "BUILD SUCCESS", `^\[\w+\] BUILD SUCCESS$`, buildPassed),
	row("Gradle", "BUILD FAILED", `^BUILD FAILED(?: in \d.*)?$`, buildFailed),
	row("Gradle", "BUILD SUCCESSFUL", `^BUILD SUCCESSFUL(?: in \d.*)?$`, buildPassed),
	row("dotnet test", "Failed!", `^Failed! +- Failed: +[1-9]`, testsFailed),
	row("dotnet test", "Passed!", `^Passed! +- Failed: +0`, testsPassed),
	row("RSpec", " example", `^\d+ examples?, [1-9]\d* failures?`, testsFailed),
	row("RSpec", " example", `^[1-9]\d* examples?, 0 failures(?:, \d+ pending)?$`, testsPassed),
	row("PHPUnit", "S!", `^(?:FAILURES|ERRORS)!$`, testsFailed),
	row("PHPUnit", "OK (", `^OK \(\d+ tests?, `, testsPassed),
	row("CTest", "% tests passed", `^\d+% tests passed, [1-9]\d* tests? failed`, testsFailed),
	row("CTest", "% tests passed", `^100% tests passed, 0 tests failed`, testsPassed),
	row("make", ": *** [", `^g?make(?:\[\d+\])?: \*\*\* \[.*\] Error (?:\d\d?|1[013-9]\d|12[0-689]|2\d\d)$`, buildFailed),
	row("make", "No rule to make target", `^g?make: \*\*\* No rule to make target .([^']+)'\.`, neverRan),

	row("git push", "failed to push", `^error: failed to push some refs`, buildFailed),
	row("git push", "rejected]", `^! \[(?:remote )?rejected\]`, buildFailed),
	row("git push", "fatal: ", `^fatal: (?:Authentication failed|unable to access|Could not read from remote|could not read Username)`, buildFailed),
	row("git push", " -> ", `^(?:\+ )?(?:[0-9a-f]+\.\.\.?[0-9a-f]+|\* \[new (?:branch|tag)\]) +\S+ -> \S+`, buildPassed),
	row("git push", "Everything up-to-date", `^Everything up-to-date$`, buildPassed),

	row("sh", "not found", `^\S*sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found$`, neverRan),
	row("sh", "No such file", `^\S*sh: (?:(?:line )?\d+: )?(?:cd: )?(\S+): No such file or directory$`, neverRan),
	row("zsh", "command not found", `^(?:zsh|\(eval\)):(?:\d+:)? command not found: (\S+)$`, neverRan),
}
