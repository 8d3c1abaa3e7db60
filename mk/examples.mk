.PHONY: examples-npm examples-python examples-claude-code

ISOLATED_TEST = go -C e2e test -count=1 -tags integration -exec "'$(CURDIR)/tools/isolated'"

examples-npm: collector ## Run the npm example against the built collector (needs Node.js 20.6 or later)
	npm --prefix examples/vercel-ai ci --ignore-scripts --no-audit --no-fund
	go -C e2e test -count=1 -tags integration -run VercelAI ./examples

examples-python: collector $(TOOLS)/python/installed ## Run the Python example against the built collector (Linux)
	$(TOOLS)/python/bin/uv venv -q --allow-existing --python $(TOOLS)/python/bin/python _build/pydantic-ai
	$(TOOLS)/python/bin/uv pip install -q --python _build/pydantic-ai -r examples/pydantic-ai/requirements.txt
	$(ISOLATED_TEST) -run PydanticAI ./examples

examples-claude-code: build ## Run the real Claude Code with the Stop hook, against a scripted model (Linux; needs npm)
	npm install --prefix _build/claude-code --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@2.1.358
	$(ISOLATED_TEST) -run ClaudeCode ./examples
