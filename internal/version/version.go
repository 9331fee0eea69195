// Package version says which release of Pilothouse is running.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in release builds.
var release string

// String returns the release's number, without a leading v. A build from source gives what Go recorded of it.
func String() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "0.0.0-dev"
}
