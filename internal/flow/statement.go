package flow

import (
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/clip"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// A statement is a short sentence with which a page answers a write. The word lists understand few of them, but
// one in the place of another is a doubt in any language.
const (
	maxStatementWords = 12
	// More new sentences than this are a page's content.
	maxStatements = 4
	// inRecord ends a sign that only a row or a card can show, since a rejection may name the inputs too.
	inRecord = " …"
)

func isStatement(line state.Line) bool {
	words := len(wording.Of(line.Text()))
	return (line.Kind == "" || line.Kind == state.Alert) && words > 0 && words <= maxStatementWords && !isMoment(line.Text()) &&
		!slices.ContainsFunc(line.Parts, func(p state.Part) bool { return p.Cell || p.Control != nil && familyOf(p.Control.Role) != pressed }) &&
		slices.ContainsFunc(line.Parts, func(p state.Part) bool { return p.Control == nil })
}

func statementsAmong(lines []state.Line) []string {
	return textsOf(slices.DeleteFunc(slices.Clone(lines), func(line state.Line) bool { return !isStatement(line) }))
}

// asksForAnswer is false for a step that may only look something up by POST, whose answer differs for each record.
func (s Step) asksForAnswer() bool {
	t := s.Target
	if s.Activates != nil {
		t = s.Activates
	}
	if t == nil {
		return s.Kind == action.Answer
	}
	looks := wording.Of("search go open details edit next check track calculate filter load more preview refresh")
	return !s.SignIn && t.Href == "" && len(wordsOf(t.Name)) > 0 && len(wordsOf(t.Name).Shared(looks)) == 0
}

// confirmingLines finds the new lines that say that something was done, or that show the inputs. Failing those,
// it takes the few statements that there are.
func (t *teacher) confirmingLines(s Step, lines []state.Line) (signs []string) {
	statements := statementsAmong(lines)
	answers := s.asksForAnswer() && len(statements) <= maxStatements
	var showsRecord bool
	for _, line := range lines {
		text := line.Text()
		names, stated := template.Names(t.shown(text)), isStatement(line) || line.Kind == state.Heading
		if words := wording.Of(text); len(words.Successes()) > 0 && len(words) <= 8 && !isMoment(text) || answers && stated && len(names) > 0 {
			signs = t.appendSign(signs, text)
		} else if len(names) > 0 && len(signs) < maxSigns {
			// The rest of the line is one record's data.
			for i, name := range names {
				names[i] = template.Place(name, template.AnyCase)
			}
			sign := strings.Join(names, " … ")
			if showsRecord = true; !stated {
				sign += inRecord
			}
			if !slices.Contains(signs, sign) {
				signs = append(signs, sign)
			}
		}
	}
	for _, text := range statements {
		if isData := strings.Contains(text, ": "); answers && !showsRecord && !isData {
			signs = t.appendSign(signs, text)
		}
	}
	return signs
}

// isTelling reports a sign that speaks of the job, where another may be there whatever happened.
func isTelling(sign string) bool {
	return len(template.Names(sign))+len(wordsOf(sign).Successes()) > 0
}

// withoutOutput leaves out the statements that hold an output's value, and so differ from run to run.
func withoutOutput(signs []string, value string) []string {
	words := wording.Of(value)
	return slices.DeleteFunc(slices.Clone(signs), func(sign string) bool {
		own := wordsOf(sign)
		return len(own.Shared(words)) > 0 && len(own.Successes()) == 0
	})
}

// weighStatements stops at an answer that stands where the lesson had another, or none.
func (w *scale) weighStatements() {
	x := w.step.Expect
	if !w.decisive || !w.step.asksForAnswer() || w.saysItWorked() {
		return
	}
	said := slices.Concat(w.messageTexts(), statementsAmong(w.lines))
	all := slices.Concat(w.messageTexts(), textsOf(w.lines), w.outcome.Page.Headings)
	expected := slices.Concat(x.Messages, x.Text)
	shown := func(sign string) bool { return w.anyShown([]string{sign}, all) }
	if slices.ContainsFunc(expected, func(sign string) bool { return len(wordsOf(sign).Successes()) > 0 && shown(sign) }) {
		return
	}
	known := slices.Concat(expected, x.Headings)
	if !slices.ContainsFunc(expected, shown) {
		// The headings are all the answer that there is. One in English is weighed by its words.
		expected = known
		said = append(said, slices.DeleteFunc(slices.Clone(w.headings), func(heading string) bool {
			return w.wasThere(heading) || wording.Of(heading).StartsWithVerb() && !slices.ContainsFunc(x.Headings, func(sign string) bool { return w.resembles(sign, heading) })
		})...)
	}
	replaced := slices.ContainsFunc(expected, func(sign string) bool { return len(wordsOf(sign)) > 0 && !shown(sign) })
	for _, text := range said {
		worded := func(sign string) bool { return len(wordsOf(sign)) > 0 && w.isExpected([]string{sign}, text) }
		if (replaced || x.Silent) && len(w.ownWords(text)) > 0 && !slices.ContainsFunc(known, worded) && !w.speaksOfSuccess(text) {
			w.add(MaxEnergy, "the page says %q, which it did not in the lesson", text)
			return
		}
	}
}

// wasThere reports a text, such as a record's title, that the page had before the step.
func (w *scale) wasThere(text string) bool {
	return slices.ContainsFunc(w.before.Lines, func(line state.Line) bool { return mentions(line.Text(), text) }) ||
		firstControl(w.before, func(c *state.Control) bool { return mentions(c.Value, text) }) != nil
}

// asksTheSame reports whether a dialog still asks what it did in the lesson.
func (f frame) asksTheSame(expected, question string) bool {
	if question = wording.Squeeze(question); strings.HasSuffix(expected, "…") {
		question = clip.Text(question, maxStoredChars)
	}
	plain := func(general string) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(template.Literal(general)), func(word string) bool {
			return len(wording.Of(word).Shared(wording.Of("do really want sure would like"))) > 0
		}), " ")
	}
	before, now := plain(expected), plain(f.values.GeneraliseShown(question))
	was, is := wording.Of(before), wording.Of(now)
	changed := append(is.Without(was), was.Without(is)...)
	moreThanOne := wording.FirstNumber(before) == "1" && wording.FirstNumber(now) != "1"
	return (was.Equal(is) || was.Resembles(is) && wording.Affirms(before, now)) && len(changed.Weighty()) == 0 && !moreThanOne && f.echoesAll(expected, question)
}
