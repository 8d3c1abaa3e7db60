package shell

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
)

func read(line string, custom ...string) Line {
	var r Reader
	for _, pattern := range custom {
		r.Custom = append(r.Custom, regexp.MustCompile(pattern))
	}
	return r.Read(line)
}

func onlyCheck(t *testing.T, line string, custom ...string) record.Check {
	t.Helper()
	checks := read(line, custom...).Checks
	require.Len(t, checks, 1, line)
	return checks[0]
}

func TestSpellingsOfOneCheck(t *testing.T) {
	for _, lines := range [][]string{
		{
			"pytest", "cd app && pytest -x 2>&1", "CI=1 pytest -q >log", "python3 -m pytest -n 4", "uv run pytest .",
			"sudo -u ci timeout -s KILL 60 .venv/bin/pytest --tb short", `bash -lc 'cd a; pytest'`, "(cd a && time pytest)",
			"out=$(pytest)", "env A=b nice -n 5 py.test", "cat >a <<E\nmake\nE\npytest",
			"pytest --cov src", "pytest --import-mode importlib", "docker exec -it -w /a app pytest", "docker run --rm -t -v a:b img pytest",
			"docker compose -f ci.yaml run --rm app sh -c pytest", "kubectl -n a exec pod -- pytest", "ssh -p 22 host 'cd a && pytest'",
		},
		{"pytest a.py b.py", `pytest "b.py" ./a.py -v a.py`},
		{"npm test", "npm run test", "npm t", "npm --prefix web test -- --ci", "npm test -- --maxWorkers 50%"},
		{"jest", "npx jest", "cross-env CI=1 jest", "yarn jest", "pnpm exec jest", "./node_modules/.bin/jest"},
		{"make", "make -j 8 -C src CC=clang", "make clean all", "make -j$(nproc)", "make -j $(nproc)"},
		{"go test", "go test ./...", "go test -race -count 1 -timeout 30s ./..."},
		{"git push origin main", "git -C repo push origin main --force"},
		{"pytest -k a", "pytest -q -k=a", "uv run --extra dev pytest -k a", "uv run --group test pytest -k a"},
		{"helm upgrade web chart", "helm -n prod upgrade web chart"},
		{"aws cloudformation deploy", "aws --region eu-west-1 cloudformation deploy"},
		{"tox", "tox -- -l"},
		{"gh pr create", "gh -R a/b pr create"},
		{"vercel deploy", "npx vercel@latest deploy"},
		{"npm publish", "npm publish --access public"},
		{"tsc", "tsc -p tsconfig.json", "npx -p typescript tsc"},
		{"dotnet build", "dotnet build -c Release"},
		{"cargo clippy", "cargo clippy -- -D warnings"},
		{"cargo build", "cargo +nightly build --release", "cargo build --target x"},
		{"docker build .", "docker build -t a .", "docker build --build-arg A -f ci/Dockerfile ."},
		{"yarn workspace a test", "yarn workspace a run test"},
		{"./deploy.sh", "bash deploy.sh", "sh -x ./deploy.sh --verbose", "/app/deploy.sh", "bash -euo pipefail deploy.sh", "DRY_RUN=0 ./deploy.sh"},
	} {
		want := onlyCheck(t, lines[0])
		assert.False(t, want.Masked || want.Blameless, lines[0])
		for _, line := range lines[1:] {
			assert.Equal(t, want, onlyCheck(t, line), line)
		}
	}
}

func TestDistinctNames(t *testing.T) {
	seen := map[record.Hash]string{}
	for _, line := range []string{
		"make", "make test", "make install", "pnpm test", "pnpm build", "pnpm run test:e2e", "npm test", "go test", "go build",
		"docker build .", "docker push a", "docker compose build", "./deploy.sh", "./gradlew test",
		"python manage.py test", "python setup.py build", "cmake --build out", "node --test", "gh pr create",
		"./api/deploy.sh", "./web/deploy.sh", "./scripts/deploy-prod", "/opt/app/bin/deploy", "python run_tests.py",
		"python tests/runtests.py", "yarn workspace a test", "yarn workspace b test", "python -m build", "pre-commit run -a",
		"npm run type-check", "docker image push a", "node scripts/build.js", "php artisan test",
	} {
		name := onlyCheck(t, line).Name
		assert.NotContains(t, seen, name, line)
		seen[name] = line
	}
}

func TestNarrowerChecksKeepAnOperand(t *testing.T) {
	for _, line := range []string{"go test .", "pytest --lf a.py", "pytest --no-cov-report a.py", "jest --test-file a.js"} {
		assert.Len(t, onlyCheck(t, line).Operands, 1, line)
	}
}

func TestAllListsTheCommandsBesideACheck(t *testing.T) {
	for line, want := range map[string]int{
		"python f.py && pytest": 2, "bash -c 'rm a' && pytest": 2, "cd a && source env && pytest | tail": 1, "cat test && ls": 0,
	} {
		r := Reader{All: true}
		assert.Len(t, r.Read(line).Checks, want, line)
	}
}

func TestExploring(t *testing.T) {
	for _, line := range []string{
		"", "ls", "grep -r pytest src", "echo 'make test'", "which make", "command -v pytest", "git status", "git log --grep push",
		"cat deploy.sh", "test -f a", "python fix.py", "python test_idea.py", "python -c 'import pytest'", "pip install pytest",
		"npm install", "npm run dev", "make clean", "go env", "# pytest", "cat <<E\npytest\nE", "bash -n deploy.sh", "./latest.sh",
		"just ci", "pytest &", "set -e; pytest && make & ls", "bash /tmp/test_all.sh", "gcc /tmp/a.c",
		"/usr/bin/test -f a", "/usr/bin/lsb_release", "./test_idea", "docker exec app ls test", "docker exec -d app pytest", "docker run test",
		"node test_idea.js", "node /tmp/build.js", "node debug_build.js", "npm run health-check", `node -e "build()"`, "./gradlew :app:bootRun", "mvn spring-boot:run",
	} {
		assert.Equal(t, Line{}, read(line), line)
	}
}

func TestRehearsals(t *testing.T) {
	for _, line := range []string{
		"pytest --version", "pytest --help", "pytest -h", "pytest --collect-only", "make -n test", "git push --dry-run", "git push -n",
		"kubectl apply -f a --dry-run=client", "cargo test --no-run", "python fix.py --help", "./deploy.sh --dry-run",
		"DRY_RUN=1 ./deploy.sh", "cd a && DRY_RUN='true' ./deploy.sh", "make deploy DRY_RUN=1", "./deploy.sh --dry_run",
		"ansible-playbook site.yml --check", "./gradlew test -m", "tox -l", "tsc --init", "git push origin main -h",
	} {
		assert.Equal(t, Line{Rehearsal: true}, read(line), line)
	}
	assert.Equal(t, read("pytest"), read("python --version && pytest"))
	assert.Equal(t, read("kubectl apply"), read("kubectl apply --dry-run=none"))
}

func TestPositions(t *testing.T) {
	for want, lines := range map[position][]string{
		{}: {
			"ls; pytest", "pytest && ls", "echo y | pytest", "set -e; pytest; ls", "set -euo pipefail\npytest | tail\nls",
			"pytest || exit 1; ls", "pytest || { echo no; exit 1; }", "pytest; exit $?", "pytest; rc=$?; ls; exit $rc",
			"pytest | tail; pytest",
		},
		{masked: true}: {
			"pytest | tail -5", "pytest 2>&1 | tee log | tail", "pytest || true", "pytest || exit 0", "pytest; echo $?", "ls || pytest",
			"if ls; then pytest; fi", "for i in 1 2; do pytest; done", "pytest 'unclosed", "bash -c 'pytest' | cat",
		},
		detached: {
			"pytest; ls", "pytest\ncat log", "pytest | grep ok", "! pytest", "if pytest; then ls; fi",
			"set -e; set +e; pytest; ls", "(set -e); pytest; ls",
		},
	} {
		for _, line := range lines {
			check := onlyCheck(t, line)
			assert.Equal(t, want, position{masked: check.Masked, blameless: check.Blameless}, line)
		}
	}
}

func TestErrexitSparesTheLeftOfAnd(t *testing.T) {
	assert.True(t, onlyCheck(t, "set -e; pytest && echo ok; ls").Masked)
	assert.False(t, onlyCheck(t, "set -e; cd app && pytest; ls").Masked)
}

func TestCustomChecks(t *testing.T) {
	want := onlyCheck(t, "just ci", "^just ci")
	assert.Equal(t, want, onlyCheck(t, "cd a && A=1 sudo just ci --verbose", "^just ci"))
	assert.Equal(t, want.Name, onlyCheck(t, "just ci web", "^just ci").Name)
	assert.Len(t, onlyCheck(t, "just ci web", "^just ci").Operands, 1)
	assert.NotEqual(t, want.Name, onlyCheck(t, "just ci-fast", "^just ci").Name)
	assert.Empty(t, read("echo just ci", "just ci").Checks)
	assert.Len(t, read("gen | verify", `gen \| verify`).Checks, 1)
}

func TestLimitsKeepLinesApart(t *testing.T) {
	var many strings.Builder
	for i := range 30 {
		fmt.Fprintf(&many, " t%d", i)
	}
	for _, program := range []string{"make", "pytest"} {
		assert.NotEqual(t, read(program+many.String()+" a"), read(program+many.String()+" b"))
	}
	assert.True(t, onlyCheck(t, strings.Repeat("(", 100_000)+"\npytest").Masked)
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"set -e; cd a && A=1 timeout 5 python -m pytest -k 'a b' | tail || exit", "bash -c \"sh -c 'make a b'\"", "rc=$?; exit $rc",
		"for i in $(seq 3); do npm run test & done", "cat <<E\n$(make)\nE", "case a in a) go test `ls`;; esac", "make -j '' -C",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, found := range []Line{read(line), read(line, "a b|c")} {
			require.LessOrEqual(t, len(found.Checks), record.MaxChecks)
			for _, check := range found.Checks {
				require.NotZero(t, check.Name)
				require.LessOrEqual(t, len(check.Operands), record.MaxOperands)
			}
		}
	})
}

func TestGoals(t *testing.T) {
	for want, lines := range map[record.Goal][]string{
		record.GoalTest:    {"pytest a.py", "npm run test:unit", "node --test", "bin/test", "python tests/runtests.py", "./build_and_test.sh", "make test"},
		record.GoalBuild:   {"go build", "g++ a.cc", "flake8", "npm run lint", "./tests/build.sh", "docker build ."},
		record.GoalDeploy:  {"./deploy-test-env.sh", "terraform apply", "helm upgrade a b"},
		record.GoalPublish: {"npm publish", "docker push a"},
		record.GoalShare:   {"git push", "gh release create"},
		record.GoalAny:     {"make", "tox", "mvn verify", "./gradlew build"},
	} {
		for _, line := range lines {
			assert.Equal(t, want, onlyCheck(t, line).Goal, line)
		}
	}
}

func TestWrites(t *testing.T) {
	for line, want := range map[string][]string{
		"cat > a.md <<'E'\nx > y\nE": {"a.md"}, "mkdir -p d && echo x >> 'd/a b'": {"d/a b"}, "printf x | sudo tee -a /etc/a": {"/etc/a"},
		"sed -i s/a/b/ a.go": {"a.go"}, "cd /srv && sed -i.bak 's/a/b/' a.go": {"/srv/a.go"}, "bash -lc 'echo x > a'": {"a"},
		"cd docs && echo x > a": nil, "echo x > a; ls": nil, "echo x > a || true": nil, "echo x 2> a > /dev/null": nil, "echo 'x > a'": nil,
		"sed -n 1p a.go": nil, "echo x && pytest > a": nil, "ssh host 'echo x > a'": nil, "docker exec app sed -i s/a/b/ a": nil,
	} {
		assert.Equal(t, want, read(line).Writes, line)
	}
}
