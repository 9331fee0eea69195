package research

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/extract/article"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/extract/link"
)

// The response modes.
const (
	Compact = "compact"
	Full    = "full"
)

// The defaults of a Request, and the most articles that it may ask for.
const (
	DefaultLimit        = 5
	DefaultClaims       = 4
	DefaultSnippetChars = 320
	DefaultTimeout      = time.Minute
	MaxLimit            = 100
)

// Request is the arguments of research_site. A zero or nil field stands for its default.
type Request struct {
	URL                    string `json:"url"`
	Topic                  string `json:"topic,omitempty"`
	Limit                  int    `json:"limit,omitempty"`
	IncludeEvidence        bool   `json:"includeEvidence,omitempty"`
	ResponseMode           string `json:"responseMode,omitempty" enum:"compact,full"`
	MaxClaimsPerArticle    *int   `json:"maxClaimsPerArticle,omitempty"`
	MaxCitationsPerArticle *int   `json:"maxCitationsPerArticle,omitempty"`
	MaxSnippetChars        int    `json:"maxSnippetChars,omitempty"`
	MaxResponseBytes       int    `json:"maxResponseBytes,omitempty"`
	SmokeMode              bool   `json:"smokeMode,omitempty"`
	TimeoutMs              int    `json:"timeoutMs,omitempty"`
}

// Check says what is wrong with the request, if anything.
func (r Request) Check() error {
	_, err := r.completed()
	return err
}

// completed returns the request with its defaults filled in, or says what is wrong with it.
func (r Request) completed() (Request, error) {
	r.URL = strings.TrimSpace(r.URL)
	r.Limit, r.ResponseMode = cmp.Or(r.Limit, DefaultLimit), cmp.Or(r.ResponseMode, Compact)
	r.MaxClaimsPerArticle, r.MaxCitationsPerArticle = cmp.Or(r.MaxClaimsPerArticle, new(DefaultClaims)), cmp.Or(r.MaxCitationsPerArticle, new(DefaultClaims))
	r.MaxSnippetChars, r.TimeoutMs = cmp.Or(r.MaxSnippetChars, DefaultSnippetChars), cmp.Or(r.TimeoutMs, int(DefaultTimeout.Milliseconds()))
	if _, ok := link.Normalize(r.URL); !ok {
		return r, fmt.Errorf("url must be a page's whole address, starting with http:// or https://, not %q", r.URL)
	}
	if r.ResponseMode != Compact && r.ResponseMode != Full {
		return r, fmt.Errorf("responseMode must be %q or %q, not %q", Compact, Full, r.ResponseMode)
	}
	return r, cmp.Or(
		within("limit", r.Limit, 1, MaxLimit),
		within("maxClaimsPerArticle", *r.MaxClaimsPerArticle, 0, article.MaxClaims),
		within("maxCitationsPerArticle", *r.MaxCitationsPerArticle, 0, article.MaxClaims),
		within("maxSnippetChars", r.MaxSnippetChars, 1, 100_000),
		within("timeoutMs", r.TimeoutMs, 1, int((24*time.Hour).Milliseconds())),
		budget.Check(r.MaxResponseBytes),
	)
}

func within(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", name, least, most, value)
	}
	return nil
}

func (r Request) timeout() time.Duration { return time.Duration(r.TimeoutMs) * time.Millisecond }
