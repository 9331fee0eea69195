BENCH = GAUNTLET_ARTICLES=$(wildcard $(abspath $(SHARED))/data/articles) START_APP=$(abspath $(SHARED))/apps/start bench/run

.PHONY: cases bench bench-scale check-apps

# The case suites, against the built binary. They need Node and `chromium`.
cases: build
	for suite in truth safety flows batch; do bench/run $$suite || exit; done

# Speed and tokens beside the three peers.
bench: build
	$(BENCH) start
	$(BENCH) speed
	$(BENCH) tokens

# Every tool at a usual size and at ten times that, then each way in and each command. Linux only.
bench-scale: build
	go build -o bin/goapi ./bench/goapi
	bench/run scale
	bench/run ways

# Does ordinary jobs on the Django admin, Gitea, DokuWiki and Node-RED, and checks each in the app's own data.
check-apps: build
	$(BENCH) apps
