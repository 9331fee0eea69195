CLIENTS ?= bin/clients
# A network namespace with only loopback, so that no client can reach its vendor. Linux only.
OFFLINE ?= unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' -

.PHONY: check-clients

# Has the real Claude Code, Codex and opencode connect to what install wrote. It needs no login and calls no model.
check-clients: build $(CLIENTS)
	go test -c -tags clients -o bin/clients.test ./internal/install/realclients
	PATH="$(abspath bin):$(abspath $(CLIENTS))/node_modules/.bin:$$PATH" $(OFFLINE) bin/clients.test -test.v

$(CLIENTS):
	npm install --prefix $@ --no-audit --no-fund @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 opencode-ai@1.19.5
