.PHONY: dist

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# An archive is laid out like a checkout, so that the commands in the docs work in both.
DIST_FILES := LICENSE README.md docs config deploy testdata/README.md testdata/frameworks exporter/runstore/openapi.yaml \
	examples/collector.yaml examples/claude-code examples/pydantic-ai examples/go-agent \
	$(wildcard dashboards/*.json dashboards/*.yaml $(foreach kind,processor connector exporter,$(kind)/*/*.md))
# Prints the folder of each other module that a package is built from.
LIST_MODULES := list -deps -f '{{with .Module}}{{if not (or .Main .Replace)}}{{.Dir}}{{end}}{{end}}'
SHA256SUM = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

dist: $(TOOLS)/builder ## Write release archives and checksums to dist/ (PLATFORMS=linux/amd64 for one)
	rm -rf dist
	@set -e; modules=$$(go env GOMODCACHE); for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		name=runfailure_$(VERSION)_$${GOOS}_$${GOARCH}; \
		echo "Building $$name"; \
		mkdir -p dist/$$name/bin; \
		go build -ldflags '-s -w -X main.version=$(VERSION)' -o dist/$$name/bin/ ./cmd/runfailure; \
		env 'dist.version=$(VERSION)' $(TOOLS)/builder --config builder-config.yaml; \
		mv _build/otelcol-runfailure dist/$$name/bin/; \
		{ go env GOROOT; go $(LIST_MODULES) ./cmd/runfailure; go -C _build $(LIST_MODULES) .; } | sort -u | while read -r dir; do \
			find "$$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) | sort | while read -r file; do \
				printf '\n==> %s\n\n' "$${file#"$$modules/"}"; cat "$$file"; \
			done; \
		done > dist/$$name/THIRD_PARTY_NOTICES; \
		for path in $(DIST_FILES); do \
			mkdir -p dist/$$name/$$(dirname $$path); \
			cp -R $$path dist/$$name/$$path; \
		done; \
		COPYFILE_DISABLE=1 tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(SHA256SUM) *.tar.gz > checksums.txt
