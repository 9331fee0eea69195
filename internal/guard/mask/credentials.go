package mask

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

const (
	hidden = "${1}[hidden]"
	// parameterValue stops before the punctuation of a sentence around the address.
	parameterValue = `(?:\[hidden\]|[^&#\s"'<>)\[]+)`
	passwordNames  = `pass(?:word|wd|phrase|code)?\d?|pwd|secret|(?:access|refresh|id|auth)[_-]?token`
	tokenNames     = passwordNames + `|token|api[_-]?key|auth|authorization|signature|sig|jwt|otp|session(?:[_-]?id)?|sid|credential`
)

func parameters(names string) string {
	return `(?i)([?&#;](?:[\w.%\[-]*(?:[_.\[-]|%5B))?(?:` + names + `)(?:\]|%5D)?=)` + parameterValue
}

var (
	passwordPattern = lazy.Regexp(parameters(passwordNames))
	tokenPatterns   = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(parameters(tokenNames)),
			regexp.MustCompile(`(?i)([?&](?:code|key)=)[\w.~%/+-]{16,}`),
			regexp.MustCompile(`(\b(?:Bearer|Basic) )[\w.~+/-]{16,}=*`),

			regexp.MustCompile(`(?i)("\w*(?:password|secret|token|api_?key)":\s*")[^"]+`),
		}
	})
)

// Passwords hides the passwords and access tokens in a page's address, whether or not they are configured secrets.
func Passwords(address string) string {
	if !strings.Contains(address, "=") {
		return address
	}
	return passwordPattern().ReplaceAllString(address, hidden)
}

// Credentials hides whatever is named as a password, a key, a token or a signature in a line of a log.
func Credentials(text string) string {
	for _, pattern := range tokenPatterns() {
		text = pattern.ReplaceAllString(text, hidden)
	}
	return text
}
