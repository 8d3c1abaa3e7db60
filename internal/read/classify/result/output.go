package result

import (
	"regexp"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

const (
	// maxOutput is how much of the end of a check's output is searched for its summary.
	maxOutput = 8 << 10
	// maxSummary is the length of the longest line that may be one.
	maxSummary = 400
	// commandNotFound is the exit code of a shell that cannot find a program.
	commandNotFound = 127
)

// summary is a row of summaries.
type summary struct {
	of, holds string
	line      *regexp.Regexp
	means     record.Output
}

func row(of, holds, line string, means record.Output) summary {
	return summary{of, holds, regexp.MustCompile(line), means}
}

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
	// unittest reports a test that it cannot find as one that failed.
	missingTest = regexp.MustCompile(`(?m)^(?:AttributeError: .* has no attribute '(\w+)'|ModuleNotFoundError: No module named '([\w.]+)')`)
)

// readOutput notes what a check's output says, where the exit code does not say it all.
func (r *Reader) readOutput(found *Finding, prose string) {
	output := r.outputEnd(prose)
	code, echoed := r.echoedExit(output)
	if echoed && code != 0 && found.Cause == vocab.CauseNone {
		found.exit(code, false, prose)
	}
	trusted := r.exited && !r.call.Masked && !r.call.Unknown
	if trusted && found.Cause == vocab.CauseNone && !strings.Contains(output, "Ran 0 tests") {
		return
	}
	means, line := r.summarise(output)
	if means == record.OutputNone && found.ExitCode == commandNotFound {
		means = neverRan
	}
	if echoed && (means == record.OutputNone || means.Passed()) {
		if means = record.OutputNone; code == 0 {
			means = buildPassed
		}
	}
	switch {
	case found.Unfinished, means.Passed() && found.Cause != vocab.CauseNone && !r.call.Masked:
	case means.Failed() && trusted && found.Cause == vocab.CauseNone:
	default:
		found.Output = means
	}
	if found.Output == refused {
		found.Refusal = line
	}
	// A runner that found no tests may well exit 0.
	neverStarted := found.Output == neverRan && !trusted && !strings.HasPrefix(line, "Ran 0") && !strings.HasPrefix(line, "No test")
	if r.call.IsCheck && found.Cause == vocab.CauseNone && (found.Output.Failed() || neverStarted) {
		found.fail(vocab.CauseResult, line)
	}
}

// echoedExit returns the exit code that the command line printed as its last line.
func (r *Reader) echoedExit(output string) (int32, bool) {
	label, echoes := strings.CutSuffix(r.call.ExitEcho, "$?")
	if !echoes {
		return 0, false
	}
	if r.streams[0].Kind == literal.KindString {
		output = r.arena.Text(r.streams[0])
	}
	output = strings.TrimSpace(output)
	code, ok := strings.CutPrefix(output[strings.LastIndexByte(output, '\n')+1:], label)
	if !ok {
		return 0, false
	}
	return parseInteger(code)
}

func (r *Reader) outputEnd(prose string) string {
	if r.streams != [2]literal.Value{} {
		prose = r.arena.Join(lastLines(r.arena.Text(r.streams[0])), "\n", lastLines(r.arena.Text(r.streams[1])))
	} else {
		prose = lastLines(prose)
	}
	if strings.Contains(prose, "\x1b[") {
		return colours.ReplaceAllString(prose, "")
	}
	return prose
}

func lastLines(text string) string {
	if len(text) > maxOutput {
		_, text, _ = strings.Cut(text[len(text)-maxOutput:], "\n")
	}
	return text
}

// summarise returns the gravest thing that a line of output says, and that line.
func (r *Reader) summarise(output string) (means record.Output, line string) {
	for i := range summaries {
		if row := &summaries[i]; gravity(row.means) > gravity(means) && (row.means != refused || r.call.Delivers || r.call.Unknown) {
			if match := r.find(row, output); match != "" {
				means, line = row.means, match
			}
		}
	}
	if means == testsFailed && (r.onlyMissesTests(output) || onlyMissesPackages(output)) {
		means = neverRan
	}
	return means, line
}

// byGravity puts tests before builds, since they come later and so say more.
var byGravity = [...]int{buildPassed: 1, testsPassed: 2, neverRan: 3, buildFailed: 4, refused: 5, testsFailed: 6}

func gravity(output record.Output) int { return byGravity[output] }

// find returns the first line that fits a row.
func (r *Reader) find(row *summary, output string) string {
	for {
		at := strings.Index(output, row.holds)
		if at < 0 {
			return ""
		}
		var line string
		line, output, _ = strings.Cut(output[strings.LastIndexByte(output[:at], '\n')+1:], "\n")
		if line = strings.TrimSpace(line); len(line) > maxSummary || !row.line.MatchString(line) {
			continue
		}
		if row.line.NumSubexp() == 0 || strings.Contains(r.call.Arguments, row.line.FindStringSubmatch(line)[1]) {
			return line
		}
	}
}

// onlyMissesTests reports whether all that unittest counts as errors are names in the command line that it could not find.
func (r *Reader) onlyMissesTests(output string) bool {
	unloaded := 0
	for line := range strings.Lines(output) {
		switch isError := strings.HasPrefix(line, "ERROR: "); {
		case isError && strings.Contains(line, "unittest.loader._FailedTest"):
			unloaded++
		case isError, strings.HasPrefix(line, "FAIL: "):
			return false
		}
	}
	if unloaded == 0 {
		return false
	}
	missing := missingTest.FindAllStringSubmatch(output, unloaded)
	for _, match := range missing {
		if !strings.Contains(r.call.Arguments, match[1]+match[2]) {
			return false
		}
	}
	return len(missing) == unloaded
}

// onlyMissesPackages reports whether all that go test fails on are folders that it could not find. Those that it found go by their import paths.
func onlyMissesPackages(output string) (misses bool) {
	for line := range strings.Lines(output) {
		switch {
		case strings.HasPrefix(line, "FAIL\t./") && strings.Contains(line, "[setup failed]"):
			misses = true
		case strings.HasPrefix(line, "FAIL\t"), strings.HasPrefix(line, "--- FAIL"):
			return false
		}
	}
	return misses
}
