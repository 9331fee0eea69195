package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// intent is what a goal asks for, as far as the heuristics go.
type intent struct {
	url                  string
	signIn, fill, submit bool
	search               bool
	// query is what to search for. It may be left to the input.
	query string
	// unknown is the first part of the goal that no heuristic covers.
	unknown string
}

var (
	urlInGoal = lazy.Regexp(`(?i)\bhttps?://[^\s"“”<>]+`)
	// A dev server is named without a scheme, and unlike "report.pdf" it can be nothing else.
	devServerInGoal = lazy.Regexp(`(?i)(?:^|\b(?:open|to|visit|read|at|of|from|on) )((?:localhost|127\.0\.0\.1):\d+(?:/[^\s"“”<>]*)?)(?:$|[\s,;])`)
	hostInGoal      = lazy.Regexp(`(?i)^(?:open|go to|visit|navigate to) ((?:[a-z0-9-]+\.)+[a-z]{2,}(?:/\S*)?)(?:$|[\s,;])`)
	// The inputs say which form is meant, whatever the goal calls it.
	formName = lazy.Regexp(`(?i)\b(?:the|this) (?:[\pL-]+ ){1,2}form\b`)
	// Quoted text is matched first, so that a joining word inside it does not end a clause.
	clauseEnd    = lazy.Regexp(`(?i)"[^"]*"|“[^”]*”|(\s*(?:[,;]\s|\.\s|\band\b|\bthen\b)\s*)`)
	searchClause = lazy.Regexp(`(?i)^(?:search|look up)(?: (?:on |in )?(?:the |this )?(?:site|page|\x00))?(?: for)?(?: (.*?))??(?: (?:on|at|in) (?:the |this )?(?:site|page|\x00))?$`)
)

// The words of which a clause may consist, beside small ones such as "the".
const (
	placeWords   = "page site website url address link web there current from given input provided"
	openingWords = "open go navigate visit load browse"
	readingWords = "fetch read extract collect get list return report show give me tell what " +
		"summarise summarize summary scrape capture grab text content body title heading article link metadata meta table data " +
		"row author date publication published description claim evidence citation all main full visible whole every pdf document " +
		"post story result key fact source"
	signInWords = "signin into using use configured secret credential account username password"
	fillWords   = "fill complete enter out form field value using use contact detail"
	submitWords = "submit send save form"
)

func parseGoal(goal string) (in intent) {
	goal = tidyGoal(goal)
	if urls := urlInGoal().FindAllString(goal, 2); len(urls) > 1 {
		return intent{unknown: "more than one address"}
	} else if len(urls) == 1 {
		in.url = trimAddress(urls[0])
		goal = strings.Replace(goal, in.url, "\x00", 1)
	} else if host := devServerInGoal().FindStringSubmatch(goal); host != nil {
		in.url = "http://" + trimAddress(host[1])
		goal = strings.Replace(goal, trimAddress(host[1]), "\x00", 1)
	} else if host := hostInGoal().FindStringSubmatch(goal); host != nil {
		in.url = "https://" + trimAddress(host[1])
		goal = strings.Replace(goal, trimAddress(host[1]), "\x00", 1)
	}
	for i, clause := range clauses(goal) {
		words := wording.Of(formName().ReplaceAllString(clause, "form")).Without(wording.Of(placeWords))
		within := func(list string) bool { return len(words.Without(wording.Of(list))) == 0 }
		search := searchClause().FindStringSubmatch(clause)
		switch {
		case search != nil && !in.search && !in.fill:
			in.search = true
			in.query, _ = unquote(search[1])
		case within(openingWords), within(readingWords):
		case within(openingWords+" "+readingWords) && (i == 0 && in.url == "" || strings.Contains(clause, "\x00")):
			// "Open the article at …" names the page itself. Anywhere else, it would be a link on the page.
		case within(signInWords) && slices.Contains(words, "signin") && !in.search && !in.fill:
			in.signIn = true
		case within(fillWords) && len(words.Shared(wording.Of("fill complete enter"))) > 0 && !in.search:
			in.fill = true
		case within(submitWords+" "+fillWords) && len(words.Shared(wording.Of("submit send save"))) > 0 && !in.search:
			in.fill, in.submit = true, true
		case in.unknown == "":
			in.unknown = strings.TrimSpace(strings.ReplaceAll(clause, "\x00", ""))
		}
	}
	return in
}

// trimAddress takes off the punctuation of the sentence around an address.
func trimAddress(address string) string {
	for {
		trimmed := strings.TrimRight(address, ".,;:!?'")
		if strings.Count(trimmed, ")") > strings.Count(trimmed, "(") {
			trimmed = strings.TrimSuffix(trimmed, ")")
		}
		if trimmed == address {
			return address
		}
		address = trimmed
	}
}

func clauses(goal string) (found []string) {
	start := 0
	for _, at := range clauseEnd().FindAllStringSubmatchIndex(goal, -1) {
		if at[2] >= 0 {
			found, start = append(found, goal[start:at[2]]), at[3]
		}
	}
	return append(found, goal[start:])
}
