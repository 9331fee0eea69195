// Package clip shortens text by its characters.
package clip

// Text ends a text that it shortens with "…", by which the masker knows to look for the start of a secret.
func Text(text string, chars int) string {
	if head := Prefix(text, chars); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// Prefix returns a text's first characters.
func Prefix(text string, chars int) string {
	for i := range text {
		if chars == 0 {
			return text[:i]
		}
		chars--
	}
	return text
}
