GORELEASER ?= $(or $(shell command -v goreleaser),bin/goreleaser)

.PHONY: release-dry-run release-check

# Builds all that a release holds into dist/, and publishes nothing.
release-dry-run: node_modules $(GORELEASER)
	$(GORELEASER) release --snapshot --clean
	node npm/pack.js
	npm pack ./web/toolbar --pack-destination dist --loglevel=warn

# Tries each way to install, away from the source. Run release-dry-run first.
release-check: browser
	scripts/check-release

bin/goreleaser:
	GOBIN=$(CURDIR)/bin go install github.com/goreleaser/goreleaser/v2@v2.17.0
