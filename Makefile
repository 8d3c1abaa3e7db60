# The builder's settings. Tests and the linter use them too, to share one build cache.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TOOLS := $(CURDIR)/.tools

.PHONY: build cli collector generate help

build: cli collector ## Build bin/runfailure and bin/otelcol-runfailure

cli: ## Build bin/runfailure alone
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/runfailure ./cmd/runfailure

collector: $(TOOLS)/builder ## Build bin/otelcol-runfailure alone
	@test -e bin/otelcol-runfailure || echo 'Building the collector. The first build takes several minutes.'
	env 'dist.version=$(VERSION)' $(TOOLS)/builder --config builder-config.yaml
	@mkdir -p bin && mv _build/otelcol-runfailure bin/

$(TOOLS)/builder $(TOOLS)/mdatagen: tools/go.mod
	go -C tools build -o $@ go.opentelemetry.io/collector/cmd/$(@F)

generate: $(TOOLS)/mdatagen ## Regenerate the components' code and docs from their metadata.yaml
	PATH='$(TOOLS)':"$$PATH" go generate ./...

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

include $(wildcard mk/*.mk)
