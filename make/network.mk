AD_DIR := $(CURDIR)/bin/ads
AD_LISTS ?= $(addprefix $(AD_DIR)/,easylist.txt easyprivacy.txt filters.min.txt)

.PHONY: ad-check conformance

# Compares the ad matcher with @ghostery/adblocker on the requests of real pages, and times it.
ad-check: $(AD_DIR)/easylist.txt
	cd $(AD_DIR) && node $(CURDIR)/internal/guard/ads/testdata/ghostery.mjs $(abspath $(SHARED))/data/articles $(AD_LISTS) > verdicts.jsonl
	AD_LISTS="$(AD_LISTS)" AD_VERDICTS=$(AD_DIR)/verdicts.jsonl go test -tags lists -v -run Agreement -bench . -benchmem ./internal/guard/ads

# The package is only unpacked, since Chromium would load the extension if it were installed.
$(AD_DIR)/easylist.txt:
	mkdir -p $(AD_DIR)
	npm install --prefix $(AD_DIR) --no-audit --no-fund @ghostery/adblocker@2.20.1
	cd $(AD_DIR) && apt-get download webext-ublock-origin-chromium && dpkg-deb -x webext-*.deb package
	cd $(AD_DIR) && find package \( -name 'easy*.txt' -o -name filters.min.txt \) -exec cp {} . \;

# Runs the official MCP conformance scenarios, which need a newer Node than the rest of the build.
conformance: MODULES := $(CURDIR)/bin/conformance/node_modules
conformance:
	npm install --prefix bin/conformance --no-audit --no-fund @modelcontextprotocol/conformance@0.1.16 node@24.24.0
	CONFORMANCE="$(MODULES)/.bin/node $(MODULES)/.bin/conformance" go test -count 1 -tags conformance -v -run Conformance ./internal/mcphttp
