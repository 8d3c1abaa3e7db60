.PHONY: test test-race fuzz vet lint

MODULES := . bench dashboards e2e examples/go-agent tools
FUZZ_TIME ?= 2000x
GOLANGCI_LINT ?= $(TOOLS)/golangci-lint

test: ## Run the unit, golden and property tests
	go test ./...

test-race: ## The same under the race detector (needs a C compiler)
	CGO_ENABLED=1 go test -race $(RACE_FLAGS) ./...

fuzz: ## Run each fuzz target from its seeds, for FUZZ_TIME (such as 30s)
	@set -e; grep -rE --include='*_test.go' '^func Fuzz' cmd connector exporter internal processor | \
		sed -E 's|^(.*)/[^/]*:func (Fuzz[A-Za-z0-9_]*).*|\1 \2|' | while read -r dir target; do \
		echo "$$dir $$target"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x ./$$dir; \
	done

vet: ## Run go vet on every module
	@set -e; for module in $(MODULES); do echo "go vet $$module"; go -C $$module vet -tags integration,jaeger ./...; done

# Cached findings hold absolute paths. Those of a checkout that is gone escape the exclusions.
lint: export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache
lint: $(GOLANGCI_LINT) ## Run golangci-lint on every module, tests included
	@set -e; for module in $(MODULES); do echo "golangci-lint $$module"; (cd $$module && $(GOLANGCI_LINT) run --allow-serial-runners ./...); done

$(TOOLS)/golangci-lint:
	GOBIN=$(TOOLS) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
