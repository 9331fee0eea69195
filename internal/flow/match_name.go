package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// How well a name fits. Anything less than the last is no match at all.
const (
	sameWording = 1.0
	// sameMeaning differs in plurals, synonyms, order and small words.
	sameMeaning = 0.8
	// reworded has gained or lost words that do not change what the control does.
	reworded = 0.64
)

func (s *search) nameFit(c *state.Control) float64 {
	t := s.target
	want := s.values.Fill(t.Name)
	switch {
	case signsOf(want) != signsOf(c.Name):
		return 0
	case sameName(want, c.Name) || sameName(want, clip.Text(c.Name, maxStoredChars)):
		return sameWording
	case slices.ContainsFunc(t.Not, func(other string) bool { return sameName(s.values.Fill(other), c.Name) }):
		return 0
	}
	name := c.Name
	for _, pick := range template.Names(t.Name) {
		if !mentions(name, s.values[pick]) && familyOf(t.Role) != toggled {
			return 0
		}
	}
	was, is := wordsOf(t.Name), wordsOf(s.values.Only(t.Picks).GeneraliseShown(wording.Squeeze(name)))
	added, dropped := is.Without(was), was.Without(is)
	switch {
	case len(template.Names(t.Name)) > 0 || t.Name == "":
		return s.recordNameFit(c, added, dropped)
	case isNamedByCode(t.Name, t.Attributes) || isNamedByCode(c.Name, c.KnownTraits().Attributes):
		// It has gained or lost its label. One word in common is all the wording that there is to compare.
		if s.sameCode(c) && (len(was.Shared(is)) > 0 || c.Role == "checkbox" && isNamedByCode(c.Name, t.Attributes)) && len(added.Weighty())+len(dropped.Deeds()) == 0 {
			return reworded
		}
		return 0
	case !s.numbersFit(want, c) || len(is) == 0 || len(was) == 0:
		return 0
	case len(added) == 0 && len(dropped) == 0 && inSameOrder(want, name):
		return sameMeaning
	case isPasswordField(c) && s.sameCode(c) && len(added) > 0 && len(dropped) > 0 && len(append(added, dropped...).Without(wording.Of("again repeat retype confirm confirmation"))) == 0:
		return reworded
	case savesOrCreates(want, name, added, dropped) && c.KnownTraits().Submits && s.sameFunction(c):
		return reworded
	case len(added.Weighty()) > 0 || len(dropped.Weighty()) > 0 || len(was.Shared(is)) == 0:
		return 0
	case s.mayDrop(c, was, added, dropped) && s.mayAdd(c, added):
		return reworded
	}
	return 0
}

// signsOf returns the marks that tell "+10%" from "-10%", and "C++" from "C#".
func signsOf(name string) (signs string) {
	for word := range strings.FieldsSeq(name) {
		if number := strings.TrimLeft(word, "+-−"); isNumber(number) {
			signs += strings.TrimSuffix(word, number)
		} else if stem := strings.TrimRight(word, "+#"); stem != "" {
			signs += strings.TrimPrefix(word, stem)
		}
	}
	return signs
}

// isNamedByCode reports a control without a label, which goes by its id or the like.
func isNamedByCode(name string, attributes map[string]string) bool {
	return name != "" && slices.ContainsFunc([]string{"id", "name", "data-testid"}, func(attribute string) bool {
		return strings.TrimPrefix(attributes[attribute], "id_") == name
	})
}

// recordNameFit judges a control that has no name, or one with an input in it. The rest may be the record's data.
func (s *search) recordNameFit(c *state.Control, added, dropped wording.Words) float64 {
	t := s.target
	data := wording.Of(slices.DeleteFunc(slices.Clone(c.KnownTraits().Row), func(text string) bool { return sameName(text, c.Name) })...)
	added = added.Without(data)
	switch {
	case len(added) == 0 && len(dropped) == 0 && t.Name != "":
		return sameMeaning
	case len(added.Deeds()) > 0 || len(dropped.Deeds()) > 0:
		return 0
	case s.hrefFit(c) == agrees, s.sameCode(c) && (t.Name == "" || familyOf(t.Role) != pressed):
		return reworded
	}
	return 0
}

// savesOrCreates reports "Save" in the place of "Create" or "Add", or the reverse, and no other change.
func savesOrCreates(a, b string, added, dropped wording.Words) bool {
	return len(added) == 1 && len(dropped) == 1 && append(added, dropped...).Equal(wording.Of("save create")) &&
		slices.Contains(wording.Tokens(a+" "+b), "save") && !slices.Contains(wording.Tokens(a+" "+b), "new")
}

// inSameOrder is false for "From EUR to USD" and "From USD to EUR", where the order is the meaning.
func inSameOrder(a, b string) bool {
	directed := func(text string) bool {
		return slices.ContainsFunc(wording.Tokens(text), func(token string) bool {
			return slices.Contains([]string{"to", "from", "into", "by", "with", "on", "in"}, token)
		})
	}
	return !directed(a) && !directed(b) || slices.Equal(wording.Of(a), wording.Of(b)) && directed(a) == directed(b)
}

// numbersFit lets a count differ, as in "Basket (2)", but no number that may name a record or an amount.
func (s *search) numbersFit(want string, c *state.Control) bool {
	outsideBrackets := func(text string) []string {
		before, rest, _ := strings.Cut(text, "(")
		_, after, _ := strings.Cut(rest, ")")
		return wording.Numbers(before + " " + after)
	}
	return slices.Equal(outsideBrackets(want), outsideBrackets(c.Name)) || s.hrefFit(c) == agrees && template.Exact(s.target.Href)
}

// mayDrop allows "Save" for "Save draft" on the same control, but never one word in the place of another.
func (s *search) mayDrop(c *state.Control, was, added, dropped wording.Words) bool {
	dropped = dropped.Without(dropped.Generic())
	if len(dropped) == 0 {
		return len(added) > 0 || inSameOrder(s.values.Fill(s.target.Name), c.Name) || len(was.Generic()) > 0
	}
	// "Publish as draft" is not "Publish", and in an unknown language any word may be "without".
	keepsVerb := isField(c.Role) || !slices.Contains(dropped, was[0]) &&
		(c.Href != "" || was.StartsWithVerb() && len(was.Deeds()) == 0 || len(dropped.Without(s.topic)) == 0 && !slices.Contains(dropped, "draft"))
	return keepsVerb && len(added.Without(added.Generic())) == 0 && s.sameFunction(c)
}

// mayAdd allows any harmless word where the control is shown to do the same, and otherwise only words of the job.
// A button's form does not show that: "Save and add another" is sent to the same address as "Save".
func (s *search) mayAdd(c *state.Control, added wording.Words) bool {
	t := s.target
	own := wording.OfCode(t.Attributes["id"], t.Attributes["name"], t.Attributes["title"], t.Attributes["placeholder"], template.Literal(t.Section))
	unknown := added.Without(added.Generic(), own, wording.Of(s.values.Fill(strings.Join(t.Row, " "))))
	if len(wordsOf(t.Name).Deeds()) == 0 {
		unknown = unknown.Without(s.topic, wording.Of("changes"))
	}
	switch {
	case len(unknown) == 0:
		return true
	case familyOf(c.Role) == pressed:
		return s.hrefFit(c) == agrees && !s.foreign
	}
	_, remark, _ := strings.Cut(c.Name, "(")
	return s.sameCode(c) && !s.foreign || len(unknown.Without(wording.Of(remark))) == 0
}
