.PHONY: examples-npm

examples-npm: collector ## Run the npm example against the built collector (needs Node.js 20.6 or later)
	npm --prefix examples/vercel-ai ci --ignore-scripts --no-audit --no-fund
	go -C e2e test -count=1 -tags integration -run VercelAI ./examples
