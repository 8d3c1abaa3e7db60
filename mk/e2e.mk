.PHONY: e2e

# One package at a time: several of these tests load every core.
e2e: build ## Run the end-to-end tests on the built programs
	go -C e2e test -count=1 -p 1 -timeout 30m ./...
