# The builder's settings. Tests and the linter use them too, to share one build cache.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TOOLS := $(CURDIR)/.tools
MODULES := $(patsubst %/go.mod,%,$(wildcard ./go.mod */go.mod examples/*/go.mod))

.PHONY: build cli collector generate test test-race lint

build: cli collector

cli:
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/runfailure ./cmd/runfailure

collector: $(TOOLS)/builder
	@test -e bin/otelcol-runfailure || echo 'Building the collector. The first build takes several minutes.'
	env 'dist.version=$(VERSION)' $(TOOLS)/builder --config builder-config.yaml
	@mkdir -p bin && mv _build/otelcol-runfailure bin/

$(TOOLS)/builder $(TOOLS)/mdatagen: tools/go.mod
	go -C tools build -o $@ go.opentelemetry.io/collector/cmd/$(@F)

generate: $(TOOLS)/mdatagen
	PATH='$(TOOLS)':"$$PATH" go generate ./...

test:
	go test ./...

test-race:
	CGO_ENABLED=1 go test -race ./...

include $(wildcard mk/*.mk)
