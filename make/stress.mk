FUZZ_TIME ?= 20s

.PHONY: check-soak check-race fuzz

# 10,000 steps in one server, twice: in one document, and with navigations and tabs. Linux only.
check-soak: browser
	go test -tags soak -count 1 -v -timeout 60m ./internal/soak

# The race detector needs cgo, and so a C compiler.
check-race: browser postgres
	CGO_ENABLED=1 go test -race -p 2 -timeout 30m ./...

# Runs each fuzz test for FUZZ_TIME. An input that fails is kept under testdata/fuzz, where `make test` tries it.
fuzz:
	@git grep -oE '^func Fuzz\w+' -- '*_test.go' | sed 's|/[^/]*:func | |' | while read -r dir name; do \
		go test ./$$dir -run NONE -fuzz "^$$name\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 50x || exit; done
