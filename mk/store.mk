.PHONY: bench-store screenshots

bench-store: ## Compare the triage page's speed at 100,000 and 1,000,000 runs (minutes, 2 GB of disk)
	go test -run '^$$' -bench Scale -benchtime 200x -timeout 60m ./exporter/runstore/internal/page

screenshots: collector ## Save pictures of the triage page in _build/screenshots (needs Chromium)
	@mkdir -p _build/screenshots
	go -C e2e test -count=1 -run 'EveryPageFits|Checkpoint' ./store -screenshots '$(CURDIR)/_build/screenshots'
