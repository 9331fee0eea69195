// Reference writes the page on settings to the file that its argument names.
package main

import (
	"log"
	"os"

	"github.com/pilothouse-dev/pilothouse/internal/config"
)

func main() {
	if err := os.WriteFile(os.Args[1], []byte(config.Reference()), 0o644); err != nil {
		log.Fatal(err)
	}
}
