.PHONY: demo

# Teaches a job on a built-in app, replays it, and shows it heal and stop.
demo: browser build
	@bin/pilothouse demo

FLOW_APPS = START_APP=$(abspath $(SHARED))/apps/start NODE_MODULES=$(abspath bin/playwright) go test -tags apps ./internal/flow/realapps

.PHONY: check-flows check-changes bench-flows bench-memory

# Teaches and replays jobs on the Django admin and on Gitea, and checks each in the app's own database.
check-flows: browser
	$(FLOW_APPS) -count 1 -v -timeout 30m

# The test of random changes, at length and in Chromium.
check-changes: browser
	go test ./internal/flow -count 1 -v -run RandomChanges -changes.mock 10000 -changes.chromium 100

# Times a replay of the Django job beside a hand-written Playwright script, and counts its tokens.
bench-flows: browser build bin/playwright
	PILOTHOUSE_BIN=$(abspath bin/pilothouse) $(FLOW_APPS) -run NONE -bench . -benchtime 25x

# Times finding a flow among 10,000, with a million transitions stored, and the server's start beside an empty store.
bench-memory: build
	PILOTHOUSE_BIN=$(abspath bin/pilothouse) go test ./internal/memory -run NONE -bench .

bin/playwright:
	npm install --prefix $@ --no-audit --no-fund --loglevel=error playwright-core@1.64.1 gpt-tokenizer@4.1.2
