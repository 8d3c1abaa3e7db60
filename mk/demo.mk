.PHONY: demo demo-notice

DEMO_CAPTURES := $(patsubst %,testdata/frameworks/%.otlp.jsonl, \
	vercel-ai-v7/unredone google-adk/mcp_is_error langgraph-langfuse/exit_code openai-agents-openinference/llm_error \
	vercel-ai-v6/no_content genkit/truncated mastra/approval_pending \
	langgraph-openinference/redone mastra/exit_code_redone strands/clean vercel-ai-v7/clean)

demo: demo-notice build ## Start a collector on loopback, replay real agent runs to it, and show their verdicts
	@go -C tools build -o $(TOOLS)/demo ./demo
	@exec $(TOOLS)/demo $(DEMO_CAPTURES)

demo-notice:
	@echo 'Building runfailure and its collector. The first build takes several minutes; later ones take seconds.'
