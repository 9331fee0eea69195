.PHONY: guard-check

# Tries confirmations, walls and secrets on real pages and real apps, and the hand-over in a real window.
# The last needs Xvfb and xdotool.
guard-check:
	SHARED=$(abspath $(SHARED)) START_APP=$(abspath $(SHARED))/apps/start go test -tags apps -timeout 30m -v -run Real ./internal/guard/acts
