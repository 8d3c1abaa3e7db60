.PHONY: bench-check

bench-check: ## Measure the peak memory of `runfailure check` on 100 MB and 1 GB (Linux)
	go test -run '^$$' -bench CheckMemory -benchtime 1x ./cmd/runfailure
