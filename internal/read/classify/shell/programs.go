package shell

import "github.com/runfailure/runfailure/internal/read/classify/words"

// checkPrograms test, build or deliver whatever their arguments.
var checkPrograms = words.SetOf(`
	ansible-playbook ava bats behave ctest eslint flake8 gotestsum jest karma mocha msbuild mypy nosetests nox phpunit
	py.test pylint pyright pytest rspec rubocop tox tsc unittest vitest webpack xcodebuild`)

// compilers build the files that they are given.
var compilers = words.SetOf(`c++ cc clang clang++ g++ gcc javac rustc`)

// subcommands lists, for each program, the subcommands that are checks. A plus joins two words.
var subcommands = map[string]words.Set{
	"aws":            words.SetOf(`cloudformation+deploy`),
	"bazel":          words.SetOf(`build test`),
	"biome":          words.SetOf(`check ci lint`),
	"cabal":          words.SetOf(`build test`),
	"cargo":          words.SetOf(`build check clippy nextest+run publish test`),
	"cdk":            words.SetOf(`deploy`),
	"cypress":        words.SetOf(`run`),
	"dart":           words.SetOf(`test`),
	"dbt":            words.SetOf(`build run test`),
	"deno":           words.SetOf(`check publish test`),
	"docker":         words.SetOf(`build buildx+build compose+build compose+push image+build image+push push`),
	"docker-compose": words.SetOf(`build push`),
	"dotnet":         words.SetOf(`build publish test`),
	"dune":           words.SetOf(`build runtest test`),
	"firebase":       words.SetOf(`deploy`),
	"flutter":        words.SetOf(`build test`),
	"fly":            words.SetOf(`deploy`),
	"flyctl":         words.SetOf(`deploy`),
	"gcloud":         words.SetOf(`app+deploy builds+submit functions+deploy run+deploy`),
	"gem":            words.SetOf(`build push`),
	"gh":             words.SetOf(`pr+create pr+merge release+create`),
	"git":            words.SetOf(`push`),
	"go":             words.SetOf(`build test vet`),
	"golangci-lint":  words.SetOf(`run`),
	"helm":           words.SetOf(`install upgrade`),
	"kubectl":        words.SetOf(`apply rollout+restart rollout+status`),
	"lake":           words.SetOf(`build test`),
	"manage.py":      words.SetOf(`migrate test`),
	"meson":          words.SetOf(`compile test`),
	"mix":            words.SetOf(`compile test`),
	"netlify":        words.SetOf(`deploy`),
	"next":           words.SetOf(`build`),
	"ng":             words.SetOf(`build test`),
	"php":            words.SetOf(`artisan+migrate artisan+test`),
	"playwright":     words.SetOf(`test`),
	"podman":         words.SetOf(`build push`),
	"poetry":         words.SetOf(`build publish`),
	"pre-commit":     words.SetOf(`run`),
	"pulumi":         words.SetOf(`up`),
	"rails":          words.SetOf(`test`),
	"ruff":           words.SetOf(`check`),
	"sam":            words.SetOf(`build deploy`),
	"serverless":     words.SetOf(`deploy`),
	"setup.py":       words.SetOf(`bdist_wheel build build_ext sdist test`),
	"stack":          words.SetOf(`build test`),
	"swift":          words.SetOf(`build test`),
	"terraform":      words.SetOf(`apply`),
	"tofu":           words.SetOf(`apply`),
	"twine":          words.SetOf(`upload`),
	"uv":             words.SetOf(`build publish`),
	"vercel":         words.SetOf(`deploy`),
	"vite":           words.SetOf(`build`),
	"wrangler":       words.SetOf(`deploy publish`),
	"zig":            words.SetOf(`build test`),
}

var (
	// targetPrograms build each target that they are given, or a default one.
	targetPrograms = words.SetOf(`ant gmake gradle gradlew make mvn mvnw ninja rake sbt`)
	idleTargets    = words.SetOf(`
		bootRun clean dependencies dependency:tree dev distclean exec:java help mrproper projects realclean run serve
		spring-boot:run start tasks`)

	// scriptRunners run a script of the project's by its name.
	scriptRunners = words.SetOf(`bun composer just lerna npm nx pnpm task turbo yarn`)
	// checkWords make a check of a script that has one in its name.
	checkWords = words.SetOf(`build compile deploy e2e lint publish release runtests test tests typecheck`)

	nodeExtensions = words.SetOf(`.cjs .js .mjs .ts`)

	// sourceExtensions tell a file from a test's dotted name.
	sourceExtensions = words.SetOf(`.bats .cjs .exs .feature .go .js .jsx .mjs .php .py .rb .sh .ts .tsx .yaml .yml`)

	// launchers run the command that follows their own flags.
	launchers = words.SetOf(`builtin bunx command cross-env doas dotenv env exec nice nohup npx pnpx setsid stdbuf sudo time timeout uvx xvfb-run`)
	// launchingSubcommands do the same, after one more word.
	launchingSubcommands = words.SetOf(`
		bun+x bundle+exec conda+run coverage+run hatch+run npm+exec pdm+run pipenv+run pnpm+dlx pnpm+exec poetry+run uv+run
		yarn+dlx yarn+exec`)

	// containerPrograms run a command in a container with exec or run.
	containerPrograms = words.SetOf(`docker docker-compose kubectl podman`)

	// workingDirs are where sandboxes put a project.
	workingDirs = words.SetOf(`app project repo testbed work workspace`)

	shells = words.SetOf(`bash dash ksh sh zsh`)

	// neverFail are commands that cannot be why a line failed.
	neverFail = words.SetOf(`: echo printf pwd sleep true`)
	// preparations only set the scene for the commands after them.
	preparations = words.SetOf(`. cd exit export false popd pushd source unset`)
	// filters never fail when they read from a pipe.
	filters = words.SetOf(`cat cut head less sort tail tee tr uniq wc`)

	// everyday programs show that a text is a command line, though they are no checks.
	everyday = words.SetOf(`
		apt apt-get awk cat cd chmod cp curl echo export find grep head ls mkdir mv node pip pip3 pwd python python3 rg rm
		sed tail tar touch wget which`)
)

var (
	rehearsalFlags = words.SetOf(`
		--co --collect-only --dry --dry-run --dry_run --dryrun --help --just-print --list --list-tests --listTests --no-run --version -help -list
		-version`)

	// valueFlags take the next word as their value, in every program that has them.
	valueFlags = words.SetOf(`
		--cache-from --color --config --context --cov-report --cwd --dir --directory --features --file --filter --format
		--git-dir --jobs --junitxml --kubeconfig --log-level --manifest-path --maxfail --output --platform --prefix --project
		--python --reporter --rootdir --tb --timeout --with --workspace -C -I -L -W -o -coverprofile -ldflags -tags -timeout
		--confcutdir --cov --coverageDirectory --dist --maxWorkers --outDir --outputFile --profile --rootDir -covermode -coverpkg -gcflags -mod`)
	// settingWords end the names of more such flags, as in --out-dir.
	settingWords = words.SetOf(`arg config dir directory file format level mode prefix report reporter style threads type url workers xml`)
	// ownValueFlags do so in one program.
	ownValueFlags = map[string]words.Set{
		"aws":            words.SetOf(`--region`),
		"cargo":          words.SetOf(`--target -A -D -F -Z`),
		"dotnet":         words.SetOf(`--configuration --framework --runtime --verbosity -c -f -r -v`),
		"helm":           words.SetOf(`--kube-context --namespace -n`),
		"tsc":            words.SetOf(`-p`),
		"uv":             words.SetOf(`--extra --group --index --only-group --package --with-editable --with-requirements -p`),
		"docker":         dockerValueFlags,
		"docker-compose": dockerValueFlags,
		"docker run":     words.SetOf(`--entrypoint --env --memory --mount --name --network --publish --user --volume --workdir -e -m -p -u -v -w`),
		"podman":         dockerValueFlags,
		"ssh":            words.SetOf(`-F -J -i -l -p`),
		"conda":          words.SetOf(`--name -n -p`),
		"env":            words.SetOf(`-u`),
		"gh":             words.SetOf(`--assignee --base --body --body-file --head --label --milestone --repo --reviewer --target --title -B -H -R -b -t`),
		"git":            words.SetOf(`-c`),
		"gradle":         words.SetOf(`-p`),
		"kubectl":        words.SetOf(`--namespace -n`),
		"make":           words.SetOf(`-f`),
		"mvn":            words.SetOf(`-P -f -s`),
		"npm":            words.SetOf(`--access --otp --registry --tag -w`),
		"npx":            words.SetOf(`--package -p`),
		"python":         words.SetOf(`-X`),
		"pnpm":           words.SetOf(`-F`),
		"pytest":         words.SetOf(`-c -n -p -r`),
		"sudo":           words.SetOf(`-g -u`),
		"timeout":        words.SetOf(`-k -s`),
	}
	dockerValueFlags = words.SetOf(`--cache-to --label --network --progress --project-name --secret --tag --target -f -p -t`)
	// ownRehearsalFlags mean a dry run in one program, and something else in others.
	ownRehearsalFlags = map[string]words.Set{
		"ansible-playbook": words.SetOf(`--check --list-hosts --list-tags --list-tasks --syntax-check -C`),
		"ctest":            words.SetOf(`-N`),
		"gradle":           words.SetOf(`-m`),
		"tox":              words.SetOf(`--listenvs -a -l`),
		"gcc":              words.SetOf(`-E -dumpmachine -dumpversion`),
		"git":              words.SetOf(`-h -n`),
		"make":             words.SetOf(`-n -p -q -v`),
		"mvn":              words.SetOf(`-v`),
		"ninja":            words.SetOf(`-n -t`),
		"pytest":           words.SetOf(`-V`),
		"tsc":              words.SetOf(`--init --showConfig -v`),
	}
	// narrowingFlags pick a part of a check by their value, and ownNarrowingFlags do so in one program.
	narrowingFlags = words.SetOf(`
		--deselect --exclude --extend-exclude --grep --ignore --ignore-glob --ignore-pattern --testNamePattern
		--testPathIgnorePatterns --testPathPattern`)
	// testScriptFlags do so in a project's own test runner, which tends to take after pytest or Django.
	testScriptFlags   = words.SetOf(`--exclude-tag --filter --tag -k`)
	ownNarrowingFlags = map[string]words.Set{
		"cargo":   words.SetOf(`--skip`),
		"dotnet":  words.SetOf(`--filter`),
		"go":      words.SetOf(`-run -skip`),
		"gradle":  words.SetOf(`--exclude-task --tests -x`),
		"jest":    words.SetOf(`-t`),
		"mvn":     words.SetOf(`--projects -Dtest -pl`),
		"phpunit": words.SetOf(`--filter`),
		"pytest":  words.SetOf(`-k -m`),
		"vitest":  words.SetOf(`-t`),
	}
	// ownSkipFlags take no value, and leave out a build's tests or a push's commits.
	ownSkipFlags = map[string]words.Set{
		"git": words.SetOf(`--delete`),
		"mvn": words.SetOf(`-DskipTests -Dmaven.test.skip`),
	}

	aliases = map[string]string{
		"bazelisk": "bazel", "gmake": "make", "gradlew.bat": "gradle", "gradlew": "gradle", "mvnw": "mvn", "py.test": "pytest",
	}
)
