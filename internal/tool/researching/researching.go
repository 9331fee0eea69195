// Package researching holds the tool research_site.
package researching

import (
	"cmp"
	"context"

	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/extract/research"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
	"github.com/pilothouse-dev/pilothouse/internal/tool/browsing"
)

type arguments struct {
	research.Request
	Headless *bool `json:"headless,omitempty"`
}

const description = "Read a site's articles on a topic in one call. url is a page that lists them. " +
	"Returns JSON: each article's fields, claims and linked quotes, and failures. limit: articles, default 5. smokeMode: checks only."

// Tool returns research_site, which works in the tabs that openTab gives it.
func Tool(openTab func() *step.Runner) tool.Definition {
	return tool.New("research_site", tool.Reads, description, func(ctx context.Context, args arguments) (tool.Reply, error) {
		if args.Headless != nil {
			ctx = browser.WithHeadless(ctx, *args.Headless)
		}
		whole, _ := browsing.CompleteURL(args.URL)
		args.URL = cmp.Or(whole, args.URL)
		report, err := research.Run(ctx, openTab, args.Request)
		if err != nil {
			return tool.Reply{}, err
		}
		reply, err := report.JSON()
		status, _ := report.Status()
		return tool.Reply{Text: string(reply), Unfinished: status == research.Failed}, err
	})
}
