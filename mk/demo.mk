.PHONY: demo demo-notice

DEMO_CAPTURES := $(patsubst %,testdata/%.otlp.jsonl, \
	python/pydantic-ai-v2/unredone coding/codex/tests_fail live/crewai/own_failure live/spring-ai/unredone \
	frameworks/langgraph-langfuse/exit_code frameworks/openai-agents-openinference/llm_error \
	frameworks/vercel-ai-v6/no_content frameworks/genkit/truncated frameworks/mastra/approval_pending \
	python/pydantic-ai-v2/redone coding/claude-code/tests_fixed.details frameworks/vercel-ai-v7/clean)

demo: demo-notice build ## Start a collector on loopback, replay real agent runs to it, and show their verdicts
	@go -C tools build -o $(TOOLS)/demo ./demo
	@exec $(TOOLS)/demo $(DEMO_CAPTURES)

demo-notice:
	@echo 'Building runfailure and its collector. The first build takes several minutes; later ones take seconds.'
