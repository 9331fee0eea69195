FEEDBACK_APPS ?= $(or $(TMPDIR),/tmp)/pilothouse-feedback-apps
FEEDBACK_TEST = FEEDBACK_APPS=$(FEEDBACK_APPS) go test -tags apps -count=1 -v -timeout 20m ./internal/feedback -run

.PHONY: feedback-apps feedback-package feedback-speed feedback-pictures

# Source look-up and replay against real Vite and Next.js dev servers, one at a time. Needs the npm registry.
feedback-apps: browser
	$(FEEDBACK_TEST) TestSourcesOf

# Packs the toolbar's npm package, and uses it in a fresh Vite app.
feedback-package: browser node_modules
	$(FEEDBACK_TEST) TestPackedPackage

# The toolbar's size, its frame rate on a large page, and the time of a source look-up.
feedback-speed: browser
	$(FEEDBACK_TEST) 'Gzipped|60Frames'
	go test -run '^$$' -bench . ./internal/feedback/source

# Draws the toolbar's states, light and dark, into bin/pictures. docs/images/toolbar.png is one of them.
feedback-pictures: browser
	mkdir -p bin/pictures
	FEEDBACK_PICTURES=$(CURDIR)/bin/pictures $(FEEDBACK_TEST) TestPictures
