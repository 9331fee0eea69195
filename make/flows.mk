.PHONY: demo

# Teaches a job on a built-in app, replays it, and shows it heal and stop.
demo: browser build
	@bin/pilothouse demo
