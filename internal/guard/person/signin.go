package person

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/state"
)

func (s *scene) signInField() *state.Control {
	if s.isEssay() || isHeadline(s.lead, "sign up") && !said("sign in").In(s.lead) {
		return nil
	}
	for _, password := range s.passwords {
		if s.signsIn(password) && s.isAboutSigningIn(password) {
			return password
		}
	}
	// Some sites ask for the name first.
	if len(s.passwords) == 0 && len(s.fields) == 1 && said("identifier").In(describedAs(s.fields[0])) &&
		s.isBare(smallPage) && !inMargin(s.fields[0]) && s.asksForName(s.fields[0]) {
		return s.fields[0]
	}
	return nil
}

func (s *scene) asksForName(field *state.Control) bool {
	hasButton := slices.ContainsFunc(s.buttons, func(c *state.Control) bool { return !inMargin(c) && said("sign in").Is(phrase.Split(c.Name)) })
	declared := strings.Contains(field.KnownTraits().Attributes["autocomplete"], "username")
	return s.titled("sign in") && !named(s.buttons, "saving") && !said("not wall").In(s.lead) || said("greeting").Is(s.lead) && declared || hasButton && (declared || s.subtitled("sign in"))
}

// signsIn tells a sign-in's password from one that is being chosen, or that confirms a change of settings.
func (s *scene) signsIn(password *state.Control) bool {
	traits := password.KnownTraits()
	ofItsForm := func(controls []*state.Control) []*state.Control {
		return slices.DeleteFunc(slices.Clone(controls), func(c *state.Control) bool {
			return c.KnownTraits().Form != traits.Form || c.KnownTraits().Section != traits.Section && len(s.passwords) > 1
		})
	}
	fields, buttons := ofItsForm(s.fields), ofItsForm(s.buttons)
	const mostFields = 3
	if len(ofItsForm(s.passwords)) > 1 || len(fields) > mostFields {
		return false
	}
	section, declared := phrase.Split(traits.Section), strings.Contains(traits.Attributes["autocomplete"], "current-password")
	switch {
	case named(buttons, "sign in"):
		return true
	case strings.Contains(traits.Attributes["autocomplete"], "new-password") || said("sign up").In(phrase.Split(password.Name)) || said("sign up").In(section) && !said("sign in").In(section):
		return false
	case isHeadline(section, "sign in") || s.titled("sign in") || said("greeting").Starts(s.lead):
		return !said("not wall").In(s.lead)
	case len(fields) == 0:
		asks := declared || s.tells("reenter") || said("reenter").In(phrase.Split(password.Name))
		return asks && slices.ContainsFunc(buttons, func(c *state.Control) bool { return said("onward").Is(phrase.Split(c.Name)) })
	}
	return len(fields) == 1 && s.isBare(tinyPage) && len(s.links) <= fewItems && len(buttons) <= 2 && !named(buttons, "sign up") && !named(buttons, "saving") &&
		(declared || said("identifier").In(describedAs(fields[0])))
}

// isAboutSigningIn tells a wall from a page that has a login box beside its content.
func (s *scene) isAboutSigningIn(password *state.Control) bool {
	switch {
	case s.modal:
		return true
	case (s.titled("sign in") || said("greeting").Is(s.lead)) && s.rank <= 2 && (!inMargin(password) || s.isBare(smallPage)):
		return s.prose <= mediumPage && (s.rank == 1 || s.items <= fewItems || isHeadline(phrase.Split(s.page.Title), "sign in"))
	case inMargin(password):
		return s.isBare(tinyPage/2) && s.items == 0 && s.rank == 0
	case s.subtitled("sign in") || s.rank == 0:
		return s.isBare(smallPage)
	}
	return s.isBare(tinyPage * 2)
}
