.PHONY: bench bench-checkpoint bench-profile bench-test

# Flags for the benchmark, such as BENCH='-scenarios pass,runfailure -repeats 1'. BENCH=-h lists them.
BENCH ?=
PROFILE ?= runfailure

bench: collector ## Measure the collector's cost against its peers (Linux, about 7 minutes)
	@go -C bench run . $(BENCH)

bench-checkpoint: collector ## Measure how long a checkpoint's answer takes under load (Linux, about 40 seconds)
	go -C bench test -run '^$$' -bench Checkpoint -benchtime 1x .

bench-profile: collector ## Profile one benchmark scenario's CPU, such as PROFILE=prompts
	rm -f _build/profiles/$(PROFILE).*.pprof
	@go -C bench run . -scenarios $(PROFILE) -profiles ../_build/profiles $(BENCH)
	go tool pprof -top -nodecount 40 _build/profiles/$(PROFILE).*.pprof

bench-test: collector ## Test the benchmark, and run all its scenarios at a tiny size
	go -C bench test ./...
	go -C bench run . -repeats 1 -runs 400 -open 20
