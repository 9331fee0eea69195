package flow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

// A longer line is content rather than a complaint.
const maxComplaintChars = 160

var (
	plainNumbers   = lazy.Regexp(`\d(?:[\d.,]*\d)?`)
	groupedNumbers = lazy.Regexp(`\d{1,3}(?:[ '\x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?`)
)

// echoes reports whether a text shows an input, perhaps cut short or, for a number, in another format.
func echoes(text, value string) bool {
	if isNumber(value) {
		return slices.ContainsFunc(slices.Concat(plainNumbers().FindAllString(text, -1), groupedNumbers().FindAllString(text, -1)), func(number string) bool {
			return sameNumber(strings.Join(strings.Fields(strings.ReplaceAll(number, "'", "")), ""), strings.Trim(value, "-"))
		})
	}
	shown, want := " "+strings.Join(wording.Tokens(text), " ")+" ", strings.Join(wording.Tokens(value), " ")
	if cut := strings.Contains(text, "…") || strings.Contains(text, "..."); cut && len(want) > 12 {
		return strings.Contains(shown, " "+want[:12])
	}
	return strings.Contains(shown, " "+want+" ") || mentions(text, value) || want == ""
}

func (f frame) echoesAll(expected, text string) bool {
	return !slices.ContainsFunc(template.Names(expected), func(name string) bool { return !echoes(text, f.values[name]) })
}

// saysTheSame compares the words of two texts, and leaves their values aside.
func (w *scale) saysTheSame(expected, text string) bool {
	was, is := wordsOf(expected), w.ownWords(text)
	gained := is.Without(was)
	if len(was) == 0 {
		return len(template.Names(expected)) > 0
	}
	contains := len(was) > 1 && len(was.Present().Without(is.Present())) == 0
	return (was.Resembles(is) || contains) && len(gained.Failures()) == 0 && len(w.newDeeds(gained)) == 0 &&
		len(was.Successes()) <= len(is.Successes())+len(is.Deeds())
}

func (w *scale) resembles(expected, text string) bool {
	return w.echoesAll(expected, text) && w.saysTheSame(expected, text) && len(w.ownWords(text).Failures().Without(wordsOf(expected))) == 0
}

func (w *scale) isExpected(expected []string, text string) bool {
	return slices.ContainsFunc(expected, func(each string) bool {
		return w.resembles(each, text) && (!w.decisive || len(wordsOf(each)) == 0 || wording.Affirms(template.Literal(each), w.ownText(text)))
	})
}

func (w *scale) anyShown(expected, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return w.isExpected(expected, text) })
}

// aboutAnother finds a text that is the expected one, but for another value than the input's.
func (w *scale) aboutAnother(expected, texts []string) (string, bool) {
	for _, each := range expected {
		was := wordsOf(each)
		if at := slices.IndexFunc(texts, func(text string) bool { return w.lengthensName(each, text) }); at >= 0 {
			return texts[at], true
		}
		if len(template.Names(each)) == 0 || len(was) == 0 || w.anyShown([]string{each}, texts) {
			continue
		}
		for _, text := range texts {
			is := w.ownWords(text)
			hasOtherValue := len(is.Without(was)) > 0 || len(wording.Numbers(text)) > len(wording.Numbers(template.Literal(each)))
			if len(was.Without(is)) == 0 && hasOtherValue && !w.echoesAll(each, text) {
				return text, true
			}
		}
	}
	return "", false
}

// lengthensName reports the expected text with one more capitalised word after a value, as in "for Cy Young".
func (w *scale) lengthensName(expected, text string) bool {
	return slices.ContainsFunc(template.Names(expected), func(name string) bool {
		value := wording.Squeeze(w.values[name])
		_, after, _ := strings.Cut(wording.Squeeze(text), value+" ")
		word, _, _ := strings.Cut(after, " ")
		first, _ := utf8.DecodeRuneInString(word)
		added := w.ownWords(text).Without(wordsOf(expected))
		return !isNumber(value) && unicode.IsUpper(first) && len(wordsOf(expected).Without(w.ownWords(text))) == 0 &&
			len(added) == 1 && added.Equal(wording.Of(word)) && len(added.Present().Without(w.familiar, added.Successes())) == 1
	})
}

func (w *scale) weighHeadings() {
	expected, page := w.step.Expect.Headings, w.outcome.Page
	if len(expected) == 0 {
		return
	}
	if text, found := w.aboutAnother(expected, w.headings); found {
		w.add(MaxEnergy, "the page is headed %q", text)
		return
	}
	missing := slices.DeleteFunc(slices.Clone(expected), func(each string) bool { return w.anyShown([]string{each}, page.Headings) })
	w.sign(w.anyShown(expected, w.headings) || w.saysItWorked())
	w.weighSubject()
	if len(missing) == 0 {
		return
	}
	for _, heading := range w.headings {
		if !w.isExpected(expected, heading) && (w.complains(heading) || len(w.newDeeds(w.ownWords(heading))) > 0) && len(missing) == len(expected) {
			w.fail("the page is headed %q", heading)
			return
		}
	}
	energy := fewerHeadings
	if len(missing) == len(expected) {
		energy = noHeading
	}
	w.add(energy*w.leniency(), "no heading %s", describeTexts(w.values, missing))
}

// weighSubject notices a page that has become one for something else, such as a quote in place of an invoice,
// or for no longer the record that an input names.
func (w *scale) weighSubject() {
	expected, page := w.step.Expect.Headings, w.outcome.Page
	if w.writes() || len(w.headings) == 0 {
		return
	}
	for _, name := range template.Names(expected...) {
		shows := func(line state.Line) bool { return echoes(line.Text(), w.values[name]) }
		holdsIt := func(c *state.Control) bool { return echoes(c.Value, w.values[name]) }
		if !slices.ContainsFunc(page.Lines, shows) && firstControl(page, holdsIt) == nil && !echoes(page.Title, w.values[name]) {
			w.add(otherSubject, "the page does not name %q", w.values[name])
		}
	}
	shown := wording.Of(page.Headings...)
	for _, each := range expected {
		was := wordsOf(each)
		lost := was.Shared(w.topic).Without(shown, wording.Of("new edit open"))
		for _, heading := range w.headings {
			is := w.ownWords(heading)
			sameFrame := len(is.Shared(was)) > 0 || len(template.Names(each)) > 0 && w.echoesAll(each, heading)
			other := is.Without(was, w.topic, is.Generic())
			if len(is.Deeds()) == 0 {
				other = other.Without(wording.Of("all")) // "All products" is the same list as "Products".
			}
			if sameFrame && len(other) > 0 && (len(lost) > 0 || len(other.Without(w.familiar).Weighty()) > 0 && len(is.Shared(was)) > 0) {
				w.add(MaxEnergy, "the page is about something else: %q", heading)
				return
			}
		}
	}
}

// saysItWorked reports a new heading or notice, of a step that writes, that speaks of success in any words.
func (w *scale) saysItWorked() bool {
	return w.acts() && slices.ContainsFunc(slices.Concat(w.headings, w.messageTexts()), w.speaksOfSuccess)
}

func (w *scale) speaksOfSuccess(text string) bool {
	var deeds wording.Words
	if t := w.step.Target; t != nil {
		deeds = wordsOf(t.Name).Deeds()
	}
	words := w.ownWords(text)
	pastDeeds := words.Without(deeds).Deeds().Shared(deeds)
	return len(words.Successes())+len(pastDeeds) > 0 && len(words.Failures())+len(w.newDeeds(words))+len(wording.Hedges(w.ownText(text))) == 0 && !strings.HasSuffix(text, "?")
}

func (w *scale) leniency() float64 {
	if w.saysItWorked() {
		return rewordedSuccess
	}
	return 1
}

// weighConfirmation looks for the words with which the lesson's page answered. After a write, they or others of
// success must be there: a page that is silent where it spoke before has not been shown to have worked.
func (w *scale) weighConfirmation() {
	expected := slices.Concat(w.step.Expect.Messages, w.step.Expect.Text)
	confirmed := w.isConfirmed()
	if !confirmed && !w.saysItWorked() && (len(w.step.Expect.Messages) > 0 || slices.ContainsFunc(expected, isTelling) || w.proven == 0) {
		for _, line := range textsOf(w.lines) {
			if len(line) <= maxComplaintChars && w.complains(line) {
				w.fail("the page says %q", line)
				return
			}
		}
	}
	if len(expected) == 0 || !confirmed && !slices.ContainsFunc(expected, isTelling) && w.stillShown() {
		return
	}
	if text, found := w.aboutAnother(w.step.Expect.Messages, w.messageTexts()); found {
		w.fail("the page says %q", text)
		return
	}
	w.sign(confirmed || w.saysItWorked())
	switch {
	case confirmed:
	case w.acts() && !w.saysItWorked() && (w.proven == 0 || !w.stillShown()) && (len(w.step.Expect.Messages) > 0 || slices.ContainsFunc(expected, isTelling)):
		w.add(MaxEnergy, "the page does not say %s", describeTexts(w.values, expected))
	default:
		w.add(noConfirmation*w.leniency(), "the page does not say %s", describeTexts(w.values, expected))
	}
	for _, text := range w.messageTexts() {
		if !confirmed && w.acts() && len(w.newDeeds(w.ownWords(text))) > 0 {
			w.fail("the page says %q", text)
		}
	}
}

// isConfirmed looks for an expected message or line. Where some of the lines speak of the job, only those count.
func (w *scale) isConfirmed() bool {
	x := w.step.Expect
	texts := slices.Concat(w.messageTexts(), textsOf(w.lines))
	return w.anyShown(x.Messages, texts) || slices.ContainsFunc(x.Text, func(sign string) bool {
		if len(wordsOf(sign)) == 0 && strings.HasSuffix(sign, inRecord) {
			return slices.ContainsFunc(w.lines, func(line state.Line) bool {
				return line.Kind != state.Alert && !isStatement(line) && w.resembles(sign, line.Text())
			})
		}
		return (isTelling(sign) || !slices.ContainsFunc(x.Text, isTelling)) && w.anyShown([]string{sign}, texts)
	})
}

// stillShown reports expected lines that were there before the step as well. The lesson saw only one screen, so
// it may have taken for new what had merely scrolled into view.
func (w *scale) stillShown() bool {
	earlier := slices.Sorted(slices.Values(textsOf(w.before.Lines)))
	return len(w.step.Expect.Messages) == 0 && slices.ContainsFunc(w.outcome.Page.Lines, func(line state.Line) bool {
		_, was := slices.BinarySearch(earlier, line.Text())
		return was && w.isExpected(w.step.Expect.Text, line.Text())
	})
}
