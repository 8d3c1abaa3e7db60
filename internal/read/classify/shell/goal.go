package shell

import (
	"path"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// goalWords tell what a check is for, by a word of its program, subcommand, target or script.
// The first row that has one applies, so that deploy-test-env delivers and build_and_test.sh tests.
var goalWords = [...]struct {
	goal  record.Goal
	words words.Set
}{
	{record.GoalShare, words.SetOf(`gh git`)},
	{record.GoalPublish, words.SetOf(`publish push release upload`)},
	{record.GoalDeploy, words.SetOf(`apply deploy helm migrate playbook pulumi rollout submit`)},
	{record.GoalTest, words.SetOf(`
		ava bats behave ctest cypress e2e gotestsum jest karma mocha nextest nosetests phpunit pytest rspec runtest runtests
		test tests unittest vitest`)},
	{record.GoalBuild, words.SetOf(`
		bdist biome c cc clang clippy cmake compile eslint flake g gcc javac lint msbuild mypy pylint pyright rubocop ruff
		rustc sdist tsc typecheck vet webpack`)},
}

// goalOf reads the words that name a check.
func goalOf(name []string) record.Goal {
	for _, row := range goalWords {
		for _, part := range name {
			for word := range letterRuns(path.Base(part)) {
				if row.words[word] {
					return row.goal
				}
			}
		}
	}
	// Gradle's build runs the tests too.
	if name[0] != "gradle" && hasWord(path.Base(name[len(name)-1]), "build") {
		return record.GoalBuild
	}
	return record.GoalAny
}

func hasWord(text, wanted string) bool {
	for word := range letterRuns(text) {
		if word == wanted {
			return true
		}
	}
	return false
}
