// Package soak checks that a server stays as fast and as small as it was, and leaves nothing behind.
// Run it with `make check-soak`. It reads /proc, so it needs Linux.
package soak
