BATCH_BENCH = NODE_MODULES=$(abspath bin/playwright) go test ./internal/batch -run NONE -benchtime 1x -timeout 60m -bench

.PHONY: postgres check-kills check-batch-django bench-batch bench-queue bench-batch-memory

# Installs PostgreSQL's server when the machine has none.
postgres:
	@scripts/install-postgres >/dev/null

test: postgres

# Runs 1,000 rows on each database, while 20 processes are killed. On PostgreSQL, 20 browsers and the server are too.
check-kills: browser postgres
	go test ./internal/batch -count 1 -v -parallel 1 -timeout 60m -run Kills -chaos.rows 1000 -chaos.kills 20 -chaos.workers 3 -chaos.concurrency 4

# Creates 200 users in the Django admin from a CSV file, and checks them in its database.
check-batch-django: browser build
	START_APP=$(abspath $(SHARED))/apps/start PILOTHOUSE_BIN=$(abspath bin/pilothouse) go test -tags apps ./internal/flow/realapps -count 1 -v -timeout 30m -run Batch

# Rows a minute beside a hand-written Playwright script.
bench-batch: browser bin/playwright
	$(BATCH_BENCH) AgainstPlaywright

# Rows a second through the queue alone.
bench-queue: postgres
	$(BATCH_BENCH) Queue

# Peak memory at 1,000 rows and at 10,000, in Chromium.
bench-batch-memory: browser
	$(BATCH_BENCH) Memory
