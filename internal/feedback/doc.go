// Package feedback has no code of its own. Its tests run the toolbar, the packages below it and the feedback tools
// together, in real Chromium.
package feedback
