.PHONY: capture

# Producers and flags, such as CAPTURE=crewai or CAPTURE='crewai --scenario redone'. CAPTURE=-h lists them.
CAPTURE ?=

capture: cli $(TOOLS)/python/installed ## Run real frameworks against a scripted model, and score the verdicts (Linux; Spring AI needs Maven)
	PATH='$(TOOLS)/python/bin':"$$PATH" $(TOOLS)/python/bin/python -B tools/capture/run.py $(CAPTURE)
