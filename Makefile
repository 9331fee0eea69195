export CGO_ENABLED := 0
# Property tests draw the same cases on every run. Give another seed to look further.
export RAPID_SEED ?= 1
GOLANGCI_LINT ?= bin/golangci-lint
# The saved pages and the starter of real apps, for the checks that need them. See bench/README.md.
SHARED ?= ../shared

.PHONY: build browser test generate lint

build:
	go build -o bin/pilothouse ./cmd/pilothouse

# Installs Chromium when the machine has no browser.
browser:
	@scripts/install-browser

test: browser
	go test ./...

# Rebuilds the committed bundles of web/ and the generated docs.
generate: node_modules
	go generate ./...

lint: node_modules $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run
	npx eslint
	npx tsc

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

include $(wildcard make/*.mk)
