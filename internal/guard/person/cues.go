package person

import (
	"net/http"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/state"
)

// wallByCues knows a wall whose wording is in no list, by the topics that come together on a page with little else.
func (s *scene) wallByCues() (wall, *state.Control) {
	if s.isEssay() || !s.isBare(2*tinyPage) || s.says("enrol") || named(s.buttons, "enrol") {
		return "", nil
	}
	fields := slices.DeleteFunc(slices.Concat(s.fields, s.passwords), inMargin)
	buttons := slices.DeleteFunc(slices.Clone(s.buttons), inMargin)
	switch {
	case s.saysTogether("test", "being", "humanity") && len(fields)+len(buttons)+len(s.frames) > 0 && len(s.passwords) == 0:
		return captcha, nil
	case len(fields) == 0 && s.refuses():
		return blocked, nil
	case len(fields) == 0:
		return s.waitsByCues(buttons), nil
	case named(buttons, "saving") || named(buttons, "sign up") || said("sign up").In(s.lead) || said("not wall").In(s.lead):
		return "", nil
	}
	return s.asksByCues(fields, buttons)
}

// mentions looks in all that the page says, and in its buttons.
func (s *scene) mentions(topic string) bool {
	return s.says(topic) || slices.ContainsFunc(s.buttons, func(c *state.Control) bool { return !inMargin(c) && said(topic).In(phrase.Split(c.Name)) })
}

func (s *scene) saysTogether(topics ...string) bool {
	return slices.ContainsFunc(s.statements, func(words phrase.Words) bool {
		return !slices.ContainsFunc(topics, func(topic string) bool { return !said(topic).In(words) })
	})
}

func (s *scene) refuses() bool {
	if s.page.Status == http.StatusTooManyRequests || len(s.buttons) == 0 && (s.saysTogether("automation", "being") || s.saysTogether("automation", "refusing")) {
		return true
	}
	return isRefusal(s.page.Status) && !s.says("permission") && (s.says("robot") || s.says("whereabouts") || s.says("denied") && s.says("defence"))
}

func (s *scene) waitsByCues(buttons []*state.Control) wall {
	identifies := s.mentions("identity") || s.mentions("sign in")
	ways := slices.DeleteFunc(slices.Concat(buttons, s.links), inMargin)
	switch {
	case said("not wall").In(s.lead) || said("lesson").In(s.lead) || named(buttons, "saving"):
		return ""
	case s.says("payment") && s.says("issuer") && s.says("respond") && !named(buttons, "paying"):
		return bankCheck
	case identifies && s.mentions("key") && (len(buttons) > 0 || len(s.links) == 0):
		return passkey
	case identifies && s.mentions("gadget") && s.mentions("respond"):
		return approval
	case identifies && s.says("link word") && s.says("mail") && !s.says("goods"):
		return signInLink
	case s.says("shut out") && named(ways, "sign in"), len(ways) <= fewItems+1 && named(ways, "through provider"), s.titled("accounts"):
		return signIn
	}
	return ""
}

func (s *scene) asksByCues(fields, buttons []*state.Control) (wall, *state.Control) {
	last := fields[len(fields)-1]
	words := describedAs(last)
	canSend := len(buttons) > 0 || named(s.links, "sign in")
	switch {
	case len(s.passwords) == 1 && len(fields) <= 2 && canSend && !said("sign up").In(words) && !said("not password").In(words) && !said("setting").In(s.lead):
		return signIn, s.passwords[0]
	case len(fields) > 1 && !areBoxes(fields):
		return "", nil
	case said("identifier").In(words) && !said("code").In(words):
		if s.opensSentence("sign in") || named(buttons, "provider") && slices.ContainsFunc(buttons, func(c *state.Control) bool { return said("onward").Is(phrase.Split(c.Name)) }) {
			return signIn, last
		}
	case (said("code").In(words) || s.says("code") && isForDigits(last)) && s.says("code source") && !s.says("not code"):
		return code, fields[0]
	}
	return "", nil
}

func isForDigits(field *state.Control) bool {
	return field.Name == "" || field.KnownTraits().Attributes["inputmode"] == "numeric"
}

func (s *scene) opensSentence(phrases string) bool {
	return slices.ContainsFunc(s.statements, func(words phrase.Words) bool { return opensWith(words, said(phrases)) })
}
