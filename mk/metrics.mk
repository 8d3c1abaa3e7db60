.PHONY: dashboard test-dashboard test-alerts e2e-metrics e2e-configs e2e-manifest e2e-jaeger check-deploy

dashboard: ## Generate dashboards/runfailure.json
	go -C dashboards run . > dashboards/runfailure.json.tmp
	mv dashboards/runfailure.json.tmp dashboards/runfailure.json

test-dashboard: ## Check that the committed dashboard matches its generator
	go -C dashboards test ./...

test-alerts: $(TOOLS)/promtool ## Show each alert rule firing and staying quiet
	$(TOOLS)/promtool check rules dashboards/alerts.yaml
	$(TOOLS)/promtool test rules dashboards/alerts.test.yaml

e2e: $(TOOLS)/prometheus $(TOOLS)/builder

e2e-metrics: build $(TOOLS)/prometheus ## Run the dashboard's queries against a real Prometheus
	go -C e2e test -count=1 ./metrics

e2e-configs: build ## Start the example configs and check what leaves them
	go -C e2e test -count=1 ./configs

e2e-manifest: $(TOOLS)/builder ## Build and run a collector from a manifest outside the checkout
	go -C e2e test -count=1 -timeout 30m ./manifest

e2e-jaeger: build $(TOOLS)/jaeger ## Search a real Jaeger for failed runs (its first build takes 10 minutes)
	go -C e2e test -count=1 -tags jaeger ./jaeger

COMPOSE ?= docker compose

check-deploy: ## Parse the Compose file and the Kubernetes manifests (needs Compose and kubectl, but no engine)
	$(COMPOSE) -f deploy/compose/compose.yaml config --quiet
	kubectl kustomize deploy/kubernetes > /dev/null

$(TOOLS)/jaeger: tools/jaeger/go.mod
	go -C tools/jaeger build -ldflags '-s -w' -o $@ github.com/jaegertracing/jaeger/cmd/jaeger

# From PATH, or else unpacked from Debian's package, which starts no service that way.
$(TOOLS)/prometheus $(TOOLS)/promtool:
	@mkdir -p $(TOOLS)
	@if command -v $(@F) > /dev/null; then ln -sf "$$(command -v $(@F))" $@; \
	elif command -v apt-get > /dev/null; then \
		dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && cd "$$dir" && \
		apt-get download prometheus && dpkg -x prometheus_*.deb . && cp usr/bin/$(@F) $@; \
	else echo 'Install Prometheus, so that $(@F) is on PATH.' >&2; exit 1; fi
