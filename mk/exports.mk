.PHONY: export-samples

EXPORTS := $(CURDIR)/_build/exports
EXPORT_AGENT := langgraph==1.3.6 langchain==1.7.1 'langsmith[otel]==0.18.3' langfuse==5.3.0 \
	openinference-instrumentation-langchain==0.1.90 'opentelemetry-sdk<1.47' 'opentelemetry-exporter-otlp-proto-http<1.47'
EXPORT_PHOENIX := arize-phoenix==20.26.1 'opentelemetry-sdk<1.45'

export-samples: $(TOOLS)/python/installed ## Remake the tests' Phoenix, Langfuse, LangSmith and console samples (Linux)
	rm -rf $(EXPORTS) && mkdir -p $(EXPORTS)/out
	for venv in agent phoenix; do $(TOOLS)/python/bin/uv venv -q --python $(TOOLS)/python/bin/python $(EXPORTS)/$$venv || exit; done
	$(TOOLS)/python/bin/uv pip install -q --python $(EXPORTS)/agent $(EXPORT_AGENT)
	$(TOOLS)/python/bin/uv pip install -q --python $(EXPORTS)/phoenix $(EXPORT_PHOENIX)
	for vendor in console langsmith langfuse; do tools/isolated $(EXPORTS)/agent/bin/python -B tools/exports/agent.py $$vendor $(EXPORTS)/out || exit; done
	tools/isolated $(EXPORTS)/phoenix/bin/python tools/exports/through_phoenix.py $(EXPORTS)/out $(EXPORTS)/out/console.otlp.pb
	gzip -9n $(EXPORTS)/out/* && mv $(EXPORTS)/out/* cmd/runfailure/testdata/exports/
