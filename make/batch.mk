BATCH_BENCH = NODE_MODULES=$(abspath bin/playwright) go test ./internal/batch -run NONE -benchtime 1x -timeout 60m -bench
KILLS = go test ./internal/batch -count 1 -v -timeout 60m -chaos.rows 1000

.PHONY: postgres check-kills-sqlite check-kills-postgres check-batch-django bench-batch bench-queue bench-batch-memory

# Installs PostgreSQL's server when the machine has none.
postgres:
	@scripts/install-postgres >/dev/null

test: postgres

# Kills the one process 20 times.
check-kills-sqlite: browser
	$(KILLS) -run KillsOnSQLite -chaos.kills 20 -chaos.concurrency 8

# Kills 10 workers and 10 browsers, and crashes the database once.
check-kills-postgres: browser postgres
	$(KILLS) -run KillsOnPostgres -chaos.kills 10 -chaos.workers 3 -chaos.concurrency 4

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
