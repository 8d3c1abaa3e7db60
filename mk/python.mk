.PHONY: lint-python

PYTHON_FILES = $(shell git ls-files --cached --others --exclude-standard '*.py')
PYTHON_PROJECTS = $(sort $(foreach file,$(PYTHON_FILES),$(shell echo $(file) | cut -d/ -f1-2)))

# mypy takes one project at a time, since two may have modules of one name.
lint-python: $(TOOLS)/python/installed ## Run ruff and mypy on all Python (needs Python 3.11 or later)
	@$(TOOLS)/python/bin/ruff check $(PYTHON_FILES)
	@$(TOOLS)/python/bin/ruff format --diff $(PYTHON_FILES)
	@set -e; for project in $(PYTHON_PROJECTS); do echo "mypy $$project"; $(TOOLS)/python/bin/mypy $$project; done

$(TOOLS)/python/installed: tools/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install -q -r $<
	@touch $@
