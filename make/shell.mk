.PHONY: bench-browse

# Times `browse click` beside agent-browser's click and snapshot.
bench-browse: build bin/peers/agent-browser
	SAVED_PAGES=$(abspath $(SHARED))/data/articles PATH="$(abspath bin):$(abspath bin/peers):$$PATH" go test -tags peers -run NONE -bench . -benchtime 100x ./internal/shell/peers

# The peer's own binary, so that the time of its Node launcher does not count against it.
bin/peers/agent-browser:
	npm install --prefix bin/peers --ignore-scripts --no-audit --no-fund --loglevel=error agent-browser@0.41.2
	install bin/peers/node_modules/agent-browser/bin/agent-browser-$$(node -p 'process.platform + "-" + process.arch') $@
