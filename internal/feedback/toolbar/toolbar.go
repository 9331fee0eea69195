// Package toolbar holds the bundles that are built from web/toolbar.
package toolbar

import _ "embed" // For the bundles.

//go:generate node ../../../web/toolbar/build.mjs

// Script is the toolbar for a script tag.
//
//go:embed script.bundle.js
var Script string

// Dev is the toolbar that talks through a binding. It reads its options from a variable named pilothouseDev.
//
//go:embed dev.bundle.js
var Dev string

// Replay reports the page's faults to a binding named pilothouseFault, and keeps the app's own toolbar away.
//
//go:embed replay.bundle.js
var Replay string

// Inspect adds the methods noteLook and noteFrame to the browser's probe.
//
//go:embed inspect.bundle.js
var Inspect string
