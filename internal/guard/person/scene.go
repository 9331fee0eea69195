package person

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
	"github.com/pilothouse-dev/pilothouse/state"
)

//go:embed words.txt
var wordList string

var lexicon = sync.OnceValue(func() map[string]phrase.Set { return phrase.Parse(wordList) })

func said(name string) phrase.Set { return lexicon()[name] }

var quotation = lazy.Regexp(`"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|‘[^’]*’|\B'[^']*'\B`)

const (
	// A wall says little. These are bytes of prose, which weigh about the same in any script.
	tinyPage, smallPage, mediumPage = 200, 700, 2500
	proseOfAScreen                  = 1000
	// fewItems is how many entries of a list, a table or a feed a wall may have.
	fewItems = 3
	// longestHeadline is the most words of a heading that only names what the page wants.
	longestHeadline = 9
)

// scene is the part of a page that a person would attend to: its modal dialog, or else all but its margins.
type scene struct {
	page  state.Page
	modal bool
	// lead is the first heading of the highest rank, and rank its level.
	lead       phrase.Words
	rank       int
	headings   []phrase.Words
	statements []phrase.Words
	// clauses are the parts of the statements.
	clauses []phrase.Words
	frames  []phrase.Words
	// fields leaves out passwords and searches.
	fields, passwords, buttons, links, boxes []*state.Control
	// prose and items measure what the page offers besides a wall.
	prose, items int
}

func sceneOf(page state.Page) *scene {
	s := &scene{page: page}
	lines := page.Lines
	if dialog := modalLines(lines); dialog != nil {
		lines, s.modal = dialog, true
	} else {
		s.prose = int((page.Above.Screens + page.Below.Screens) * proseOfAScreen)
	}
	for _, line := range lines {
		s.add(line)
	}
	return s
}

// modalLines returns the content of the topmost dialog that holds the page up. Few say that they do.
func modalLines(lines []state.Line) []state.Line {
	for i, line := range slices.Backward(lines) {
		if line.Kind != state.Region || !strings.HasSuffix(line.Note, "dialog") {
			continue
		}
		content := regionLines(lines[i:])
		if line.Note == "modal dialog" || slices.ContainsFunc(slices.Collect(state.Page{Lines: content}.Controls()), isCredential) {
			return content
		}
	}
	return nil
}

func isCredential(c *state.Control) bool {
	return c.Role == "password" || c.Role == "input" && said("code").In(phrase.Split(c.Name))
}

// regionLines returns the content of the region that the first line opens.
func regionLines(lines []state.Line) []state.Line {
	content := lines[1:]
	if end := slices.IndexFunc(content, func(line state.Line) bool { return line.Depth <= lines[0].Depth }); end >= 0 {
		return content[:end]
	}
	return content
}

func (s *scene) add(line state.Line) {
	var text string
	var controls []*state.Control
	for _, part := range line.Parts {
		if text += part.Text + " "; part.Control != nil {
			controls = append(controls, part.Control)
		}
	}
	text = strings.TrimSpace(text)
	if line.Kind == state.Region {
		s.frames = append(s.frames, phrase.Split(line.Note+" "+text))
		return
	}
	isItem := line.Kind == state.Row && len(controls) == 0
	for _, c := range controls {
		isItem = s.addControl(c, text != "") || isItem
	}
	if slices.ContainsFunc(controls, inMargin) {
		return
	}
	if isItem {
		s.items++
	}
	s.prose += len(text)
	if line.Kind == state.Heading {
		heading := phrase.Split(cmp.Or(text, line.Text()))
		if s.headings = append(s.headings, heading); s.rank == 0 || line.Level < s.rank {
			s.lead, s.rank = heading, line.Level
		}
	}
	if line.Kind != state.Item && line.Kind != state.Row || s.rank == 0 || isHeadline(s.lead, "sign in") {
		s.addStatements(text)
	}
	for _, c := range controls {
		// The sentence before a field becomes its name.
		if c.Role == "input" || c.Role == "slider" {
			s.addStatements(c.Name)
		}
	}
}

func (s *scene) addStatements(text string) {
	if s.prose > mediumPage {
		return
	}
	// What is quoted is talked about, not asked.
	for sentence := range phrase.Sentences(quotation().ReplaceAllString(text, " ")) {
		if sentence == "" {
			continue
		}
		s.statements = append(s.statements, phrase.Split(sentence))
		for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",:;–—", r) }) {
			s.clauses = append(s.clauses, phrase.Split(clause))
		}
	}
}

// addControl reports whether the control is an entry of the page's own content.
func (s *scene) addControl(c *state.Control, besideText bool) bool {
	switch c.Role {
	case "password":
		s.passwords = append(s.passwords, c)
	case "input", "number", "textbox", "textarea", "editor":
		if attributes := c.KnownTraits().Attributes; attributes["type"] != "search" && !said("search").Starts(phrase.Split(c.Name)) && attributes["name"] != "q" {
			s.fields = append(s.fields, c)
		}
	case "checkbox":
		s.boxes = append(s.boxes, c)
	case "a":
		s.links = append(s.links, c)
		name := phrase.Split(c.Name)
		return (besideText || len(name) > 2) && !said("aside").In(name) && !said("sign up").In(name) && !said("sign in").In(name)
	default:
		s.buttons = append(s.buttons, c)
	}
	return false
}

func inMargin(c *state.Control) bool {
	return slices.Contains([]string{"nav", "header", "footer", "aside"}, c.KnownTraits().Landmark)
}

// describedAs returns all that a field is called, for people and in the markup.
func describedAs(c *state.Control) phrase.Words {
	attributes := c.KnownTraits().Attributes
	return phrase.Split(strings.Join([]string{c.Name, attributes["name"], attributes["id"], attributes["placeholder"], attributes["autocomplete"], attributes["type"]}, " "))
}

func named(controls []*state.Control, phrases string) bool {
	return slices.ContainsFunc(controls, func(c *state.Control) bool { return said(phrases).In(phrase.Split(c.Name)) })
}

func (s *scene) says(phrases string) bool { return slices.ContainsFunc(s.statements, said(phrases).In) }

func (s *scene) embeds(phrases string) bool { return slices.ContainsFunc(s.frames, said(phrases).In) }

// isHeadline reports a short heading that starts or ends with one of the phrases.
func isHeadline(heading phrase.Words, phrases string) bool {
	longest := longestHeadline
	if len(heading) > 0 && utf8.RuneCountInString(heading[len(heading)-1]) == 1 {
		longest *= 2 // Each character is a word here.
	}
	return len(heading) <= longest && !said("essay").Starts(heading) && (said(phrases).Starts(heading) || said(phrases).Ends(heading))
}

// titled reports whether the page's main heading or its title is one of the phrases.
func (s *scene) titled(phrases string) bool {
	if isHeadline(s.lead, phrases) {
		return true
	}
	return !s.modal && !s.isEssay() && slices.ContainsFunc(strings.FieldsFunc(s.page.Title, func(r rune) bool { return strings.ContainsRune("|·•–—:[", r) }),
		func(part string) bool { return isHeadline(phrase.Split(part), phrases) })
}

func (s *scene) subtitled(phrases string) bool {
	return slices.ContainsFunc(s.headings, func(heading phrase.Words) bool { return isHeadline(heading, phrases) })
}

func (s *scene) isEssay() bool { return said("essay").Starts(s.lead) }

// isBare reports whether the page offers no more than that much prose, and no list of things.
func (s *scene) isBare(prose int) bool { return s.prose <= prose && s.items <= fewItems }

// tells reports a page that is there to say one of the phrases to its reader. A text about such pages has the same
// words inside its sentences: "Nobody likes to prove you are human".
func (s *scene) tells(phrases string) bool {
	if s.isEssay() || !s.isBare(smallPage) {
		return false
	}
	// Under a heading about something else, the phrase must come at once.
	const opening = 8
	clauses := s.clauses
	if s.rank > 0 {
		clauses = clauses[:min(opening, len(clauses))]
	}
	return slices.ContainsFunc(clauses, func(clause phrase.Words) bool { return opensWith(clause, said(phrases)) })
}

func opensWith(clause phrase.Words, phrases phrase.Set) bool {
	// Only the words that lead up to a phrase in the Latin script are listed.
	if first, _ := utf8.DecodeRuneInString(strings.Join(clause, "")); !unicode.Is(unicode.Latin, first) && !unicode.IsDigit(first) {
		return phrases.In(clause)
	}
	for !phrases.Starts(clause) {
		length := said("lead in").Prefix(clause)
		if length == 0 {
			return false
		}
		clause = clause[length:]
	}
	return true
}
