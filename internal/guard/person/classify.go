// Package person knows the pages that only a person can pass, and hands them over. It never tries to pass one.
package person

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/state"
)

// wall is what a page wants, in the words of a notice. The empty wall is an ordinary page.
type wall string

const (
	signIn     wall = "sign-in"
	code       wall = "one-time code"
	approval   wall = "device approval"
	signInLink wall = "sign-in link"
	passkey    wall = "passkey"
	bankCheck  wall = "3-D Secure"
	captcha    wall = "CAPTCHA"
	// browserCheck may clear by itself.
	browserCheck wall = "browser check"
	// interlude says only "Just a moment". It is waited out like a check, but is not known to be one.
	interlude wall = "interlude"
	blocked   wall = "blocked"
)

// mayBeWall is a quick test of any observation, which lets nearly every ordinary page go unexamined.
func mayBeWall(page state.Page) bool {
	if page.Dialog != nil {
		return false
	}
	if page.Challenge || page.Status == http.StatusUnauthorized || isRefusal(page.Status) {
		return true
	}
	lines := page.Lines
	if dialog := modalLines(lines); dialog != nil {
		lines = dialog
	}
	const mostLines, mostCodeLines = 60, 12
	fields := 0
	for _, line := range lines {
		for _, part := range line.Parts {
			c := part.Control
			switch {
			case c == nil:
				if len(lines) <= mostLines && len(part.Text) < smallPage && hasCue(part.Text) {
					return true
				}
			case c.Role == "password" || c.Role != "a" && (c.Role != "button" || len(lines) <= mostCodeLines) && hasCue(c.Name):
				return true
			case c.Role == "a" && len(lines) <= mostCodeLines && said("through provider").Starts(phrase.Split(c.Name)):
				return true
			case c.Role == "input" || c.Role == "number":
				fields++
			}
		}
	}
	return fields > 0 && fields < 8 && len(lines) <= mostCodeLines || hasCue(page.Title) || len(page.Headings) > 0 && hasCue(page.Headings[0])
}

var cues = sync.OnceValue(func() phrase.Set {
	all := phrase.Set{}
	for _, topic := range []string{"sign in", "one time code", "code sent", "approval", "link", "inbox", "passkey", "bank", "human", "captcha", "checking", "waiting", "denied", "device", "link word", "robot", "second step", "identity", "humanity", "shut out", "accounts", "automation", "issuer"} {
		all.Include(said(topic))
	}
	return all
})

func hasCue(text string) bool { return cues().In(phrase.Split(text)) }

func isRefusal(status int) bool {
	const linkedInRefusal = 999
	return slices.Contains([]int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons, linkedInRefusal}, status)
}

// classify takes an observation with traits, and also returns the field that the wall wants filled in, if any.
func classify(page state.Page) (wall, *state.Control) {
	s := sceneOf(page)
	if s.wantsHuman() {
		return captcha, nil
	}
	if s.isBrowserCheck() {
		return browserCheck, nil
	}
	if s.isBlocked() {
		return blocked, nil
	}
	if s.isBankCheck() {
		return bankCheck, nil
	}
	if field := s.codeField(); field != nil {
		return code, field
	}
	if field := s.signInField(); field != nil {
		return signIn, field
	}
	if found := s.wallWithoutFields(); found != "" {
		return found, nil
	}
	return s.wallByCues()
}

func (s *scene) wantsHuman() bool {
	for _, box := range s.boxes {
		if name := phrase.Split(box.Name); said("human").In(name) || said("captcha").In(name) {
			return !box.Is("checked") && s.isBare(smallPage)
		}
	}
	unanswered := slices.ContainsFunc(s.fields, func(c *state.Control) bool { return c.Value == "" && isCaptchaField(c) })
	// A check that may clear by itself has its widget too.
	widget := s.page.Challenge && !s.isBrowserCheck()
	hasSomethingToDo := len(s.frames)+len(s.fields)+len(s.buttons) > 0
	widget = widget || hasSomethingToDo && said("captcha").Is(s.lead)
	return (unanswered || widget) && s.isBare(smallPage) && !s.isEssay() ||
		s.tells("human") && (hasSomethingToDo || !s.tells("checking") && (s.titled("human") || s.isBare(tinyPage)))
}

func isCaptchaField(c *state.Control) bool {
	words := describedAs(c)
	return said("captcha").In(words) || said("human").In(words)
}

func (s *scene) isBrowserCheck() bool {
	if len(s.fields)+len(s.passwords) > 0 || !s.isBare(smallPage) || s.isEssay() {
		return false
	}
	// An app that is loading says "Just a moment" too, but not in its title.
	return s.tells("checking") || s.tells("waiting") && s.page.Status >= http.StatusBadRequest || said("waiting").Is(phrase.Split(s.page.Title))
}

func (s *scene) isBlocked() bool {
	if !s.isBare(mediumPage) || s.isEssay() || len(s.passwords) > 0 {
		return false
	}
	denies := s.titled("denied") || s.tells("denied") && (s.rank == 0 || isRefusal(s.page.Status) || len(s.links) == 0)
	fails := s.page.Status >= http.StatusBadRequest && s.page.Status != http.StatusNotFound && s.isBare(smallPage)
	if s.says("robot") && (denies && (s.isBare(smallPage) || isRefusal(s.page.Status)) || fails && s.says("refusing")) {
		return true
	}
	// An app that keeps one user from one page still shows its own menus.
	bareRefusal := isRefusal(s.page.Status) && len(s.links)+len(s.buttons) <= 1 && !s.says("permission") && !named(s.links, "sign in")
	return bareRefusal && (denies || s.page.Status != http.StatusForbidden)
}

func (s *scene) isBankCheck() bool {
	// A checkout shows the schemes' names beside its card fields.
	return len(s.fields) <= 1 && (s.embeds("bank") && s.isBare(mediumPage) || s.tells("bank") && (said("bank").Is(s.lead) || len(s.frames) > 0 || s.says("code sent") || s.says("bank asks")) ||
		s.isBare(2*tinyPage) && !s.isEssay() && !s.says("goods") && !named(s.buttons, "paying") && s.says("payment") && s.says("issuer") && (s.says("code sent") || s.says("approval")))
}

func (s *scene) codeField() *state.Control {
	const mostBoxes = 10
	fields := slices.DeleteFunc(slices.Concat(s.fields, s.passwords), func(c *state.Control) bool { return inMargin(c) && !s.isBare(tinyPage) })
	if len(fields) == 0 || len(fields) > mostBoxes || !s.isBare(smallPage) || s.isEssay() || s.says("enrol") {
		return nil
	}
	for _, field := range fields {
		words := describedAs(field)
		switch {
		case said("not code").In(words):
		case said("one time code").In(words):
			// Beside a password it is one more field of a sign-in, and among many it is a setting.
			if len(s.passwords) == 0 && (len(fields) <= 2 || areBoxes(fields)) || len(fields) == 1 {
				return field
			}
		case (s.says("code sent") || s.says("one time code")) && !said("not code").In(s.lead) && (len(fields) == 1 && (said("code").In(words) || field.Name == "" || said("code").In(s.lead) && !said("identifier").In(words)) || areBoxes(fields)):
			return field
		}
	}
	return nil
}

// areBoxes reports a row of fields with one digit each.
func areBoxes(fields []*state.Control) bool {
	const fewestBoxes = 4
	stem := func(c *state.Control) string {
		return strings.Map(func(r rune) rune { return max(r, '9') }, c.Name)
	}
	last := fields[len(fields)-1]
	return len(fields) >= fewestBoxes && !slices.ContainsFunc(fields[1:], func(c *state.Control) bool { return stem(c) != stem(last) })
}

func (s *scene) wallWithoutFields() wall {
	if len(s.fields)+len(s.passwords) > 0 || s.says("enrol") || named(s.buttons, "enrol") {
		return ""
	}
	secondStep := s.titled("second step") && s.isBare(2*tinyPage)
	switch {
	case said("waiting").Is(s.lead) && s.isBare(tinyPage):
		return interlude
	case s.tells("approval") || s.says("device") && (secondStep && s.tells("turn to") || s.tells("approve") && s.isBare(2*tinyPage)):
		return approval
	case s.tells("link") || s.tells("inbox") && (s.says("link word") && !s.says("goods") || s.says("to sign in")) || s.tells("sent") && s.says("link word") && s.says("to sign in"):
		return signInLink
	case s.tells("passkey") || secondStep && named(s.buttons, "passkey"):
		return passkey
	case s.page.Status == http.StatusUnauthorized && s.isBare(smallPage):
		return signIn
	case isHeadline(s.lead, "sign in") && !said("not wall").In(s.lead) && s.isBare(smallPage) && named(slices.Concat(s.buttons, s.links), "provider"):
		return signIn
	}
	return ""
}
