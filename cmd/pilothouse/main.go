// Pilothouse gives an AI agent a real browser on its user's machine.
package main

import (
	"os"

	"github.com/pilothouse-dev/pilothouse/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
