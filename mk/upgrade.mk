.PHONY: e2e-upgrade

# The last release, whose stored data and configs the next one must take.
RELEASE := 3aa844d

e2e-upgrade: build $(TOOLS)/release-$(RELEASE) ## Build the last release from git, kill it at work, and carry on with this build
	go -C e2e test -count=1 -v ./upgrade -release .tools/release-$(RELEASE)

# It borrows our builder, which -o keeps it from building again.
$(TOOLS)/release-$(RELEASE): | $(TOOLS)/builder
	@git cat-file -e '$(RELEASE)^{commit}' || { echo 'This needs a clone that has commit $(RELEASE): try git fetch --unshallow.' >&2; exit 1; }
	rm -rf $@.tmp && mkdir $@.tmp
	git archive $(RELEASE) | tar -x -C $@.tmp
	$(MAKE) -C $@.tmp collector VERSION=$(RELEASE) TOOLS='$(TOOLS)' -o '$(TOOLS)/builder'
	mv $@.tmp $@
