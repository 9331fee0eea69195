package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// guessConfidence is that of a heuristic which does more than open a page.
const guessConfidence = 0.5

// guess meets a goal never seen before, when all that it asks for is to open, sign in, search, fill in or read.
func (r *run) guess(ctx context.Context) error {
	in := parseGoal(r.task.Goal)
	r.guessing, r.values, r.hidden = true, maps.Clone(r.inputs), map[string]bool{}
	r.familiar = wording.Of(r.task.Goal).Present()
	if r.task.Reads && len(wording.Of(in.unknown).Deeds()) == 0 && !asksToAct(in.unknown) {
		in.unknown = ""
	}
	if r.task.Reads && in.unknown == "" && !in.signIn && !in.search && !in.fill {
		r.view = state.View{Scope: state.Around, Traits: true} // The caller reads the page in its own way.
	}
	if given := r.inputs["url"]; given != "" && in.url != "" && given != in.url {
		return fmt.Errorf("the goal names %s, and the input another address", in.url)
	}
	if err := r.open(ctx, cmp.Or(r.inputs["url"], in.url), in); err != nil {
		return err
	}
	if in.unknown != "" {
		return needsAgent("no saved flow or heuristic covers %s. Do it with the browser tools, then save_flow", quote(in.unknown))
	}
	for _, part := range []struct {
		asked bool
		do    func(context.Context, intent) error
	}{{in.signIn, r.guessedSignIn}, {in.search, r.guessedSearch}, {in.fill, r.guessedForm}} {
		if !part.asked {
			continue
		}
		r.confidence = guessConfidence
		if err := part.do(ctx, in); err != nil {
			return err
		}
	}
	if unused := r.unusedInputs(); len(unused) > 0 {
		return needsAgent("the goal does not say what to do with the input %q", unused)
	}
	return r.stopAtNotice(false)
}

func asksToAct(clause string) bool {
	acts := strings.Fields("click press type select choose fill enter add create edit update save login sign upload download book order " +
		"search open follow go scroll")
	return len(wording.Words(wording.Tokens(clause)).Shared(acts)) > 0
}

func (r *run) unusedInputs() []string {
	return slices.DeleteFunc(sortedKeys(r.inputs), func(name string) bool { return name == "url" || r.touched[template.Place(name, "")] })
}

func (r *run) open(ctx context.Context, address string, in intent) error {
	if address == "" {
		if in.unknown != "" && r.diary.page.URL == "" && r.options.Planner == nil {
			return nil // No browser is started only to show a blank page.
		}
		if err := r.observe(ctx); err != nil || template.Origin(r.page.URL) != "" || in.unknown != "" {
			r.origin = template.Origin(r.page.URL)
			return err
		}
		return needsAgent("no page is open, and neither the goal nor input.url has an address that starts with http:// or https://")
	}
	r.origin = template.Origin(address)
	return r.guessed(ctx, Step{Kind: action.Navigate, URL: template.Escape(address)})
}

// guessed performs steps of which nothing is known but that they must not fail.
func (r *run) guessed(ctx context.Context, steps ...Step) error {
	for _, s := range steps {
		for _, name := range s.uses() {
			r.touched[template.Place(name, "")] = true
			if s.Target != nil && s.Target.Sensitive {
				r.hidden[name] = true
			}
		}
		if err := r.step(ctx, len(r.transitions)+1, s, false); err != nil {
			if s := stopFor(err); s.status == Diverged {
				s.status = Failed // There is no flow to have diverged from.
				return s
			}
			return err
		}
	}
	r.at = 0
	return nil
}

// exactly returns the target for a control of the live page.
func (r *run) exactly(c *state.Control) *Target {
	return frame{origin: r.origin}.fingerprint(c, nil, r.page)
}

func (r *run) guessedSignIn(ctx context.Context, _ intent) error {
	if offersSignOut(r.page) && !isSignInPage(r.page) && len(r.unusedInputs()) == 0 {
		return nil
	}
	links := controlsWhere(r.page, func(c *state.Control) bool { return wording.Of(c.Name).Equal(wording.Words{"signin"}) })
	if firstControl(r.page, isPasswordField) == nil && len(links) > 0 {
		if err := r.guessed(ctx, Step{Kind: action.Click, Target: r.exactly(links[0]), SignIn: true}); err != nil {
			return err
		}
	}
	var secrets []string
	if r.options.Secrets != nil {
		secrets, _ = r.options.Secrets(r.page.URL)
	}
	steps, err := r.guessSignIn(secrets)
	if known := r.knownSignIn(ctx); known != nil && len(r.unusedInputs()) == 0 {
		steps, err = known, nil
	}
	if err != nil {
		return cmp.Or(r.stopAtNotice(false), err)
	}
	for i := range steps {
		steps[i].Expect = Expectation{}
	}
	if err := r.guessed(ctx, steps...); err != nil {
		return err
	}
	if err := r.guessedCode(ctx); err != nil {
		return err
	}
	if firstControl(r.page, isSensitive) != nil && !offersSignOut(r.page) {
		return &stopped{status: Failed, reason: "the site still asks for a sign-in", seen: r.transitions[len(r.transitions)-1].Seen}
	}
	return nil
}

// guessedCode answers a prompt for a one-time code, when one secret gives such codes.
func (r *run) guessedCode(ctx context.Context) error {
	fields := controlsWhere(r.page, func(c *state.Control) bool { return isField(c.Role) })
	if r.options.Secrets == nil || len(fields) != 1 || !isCodeField(fields[0]) {
		return nil
	}
	_, codes := r.options.Secrets(r.page.URL)
	if len(codes) != 1 {
		return &stopped{status: NeedsPerson, reason: "the site asks for a one-time code"}
	}
	return r.guessed(ctx, Step{Kind: action.Type, Text: codes[0], Submit: true, Target: r.exactly(fields[0]), SignIn: true})
}

func isSearchField(c *state.Control) bool {
	attributes := c.KnownTraits().Attributes
	return interchangeable(c.Role, "input") && (c.Role == "searchbox" || attributes["type"] == "search" ||
		slices.Contains([]string{"q", "query", "search", "s"}, attributes["name"]) || slices.Contains(wording.Of(c.Name), "search"))
}

func (r *run) guessedSearch(ctx context.Context, in intent) error {
	text := template.Escape(in.query)
	for _, name := range r.unusedInputs() {
		named := slices.Contains([]string{"query", "q", "search", "term"}, name)
		if r.inputs[name] == in.query || named && len(wording.Of(in.query).Without(wording.Of("query term given input "+name))) == 0 {
			text = template.Place(name, "")
		}
	}
	if text == template.Escape(in.query) && text != "" {
		r.values["query"], text = in.query, template.Place("query", "") // A goal's text is data, even when it reads "{{name}}".
	}
	fields := controlsWhere(r.page, isSearchField)
	// Django and others put a filter for the menu beside the search for content.
	if sent := slices.DeleteFunc(slices.Clone(fields), func(c *state.Control) bool { return c.KnownTraits().Form == "" }); len(sent) > 0 {
		fields = sent
	}
	switch {
	case text == "":
		return needsAgent("the goal does not say what to search for")
	case len(fields) != 1:
		return needsAgent("the page has %d search fields, not one", len(fields))
	}
	before := r.page
	if err := r.guessed(ctx, Step{Kind: action.Type, Text: text, Submit: true, Target: r.exactly(fields[0])}); err != nil {
		return err
	}
	if before.Document == r.page.Document && before.URL == r.page.URL && len(newLines(before, r.page))+len(newLines(r.page, before)) == 0 {
		return needsAgent("the search was typed, and nothing shows that it ran")
	}
	return nil
}

func (r *run) guessedForm(ctx context.Context, in intent) error {
	var steps []Step
	var fields []*state.Control
	for _, name := range r.unusedInputs() {
		s, field, err := r.entryFor(name)
		if err != nil {
			return err
		}
		if slices.Contains(fields, field) || len(fields) > 0 && field.KnownTraits().Form != fields[0].KnownTraits().Form {
			return needsAgent("the inputs do not each have their own field in one form")
		}
		steps, fields = append(steps, s), append(fields, field)
	}
	if len(steps) == 0 {
		return needsAgent("the input has nothing to fill in")
	}
	// In the page's order, since one field may depend on an earlier one.
	var ordered []Step
	for c := range r.page.Controls() {
		if at := slices.Index(fields, c); at >= 0 {
			ordered = append(ordered, steps[at])
		}
	}
	if err := r.guessed(ctx, ordered...); err != nil || !in.submit {
		return err
	}
	return r.guessedSubmit(ctx, fields[0])
}

// entryFor returns the step that puts an input into the one field that is labelled with its name.
func (r *run) entryFor(name string) (Step, *state.Control, error) {
	key, value := wording.OfCode(name), r.inputs[name]
	labelled := func(label func(c *state.Control) string) []*state.Control {
		return controlsWhere(r.page, func(c *state.Control) bool {
			return familyOf(c.Role) != pressed && len(key) > 0 && key.Equal(wording.OfCode(label(c))) && slices.Equal(wording.Numbers(name), wording.Numbers(label(c))) &&
				(c.Role != "radio" || sameName(c.Name, value))
		})
	}
	fields := labelled(func(c *state.Control) string { return c.Name })
	if len(fields) == 0 {
		fields = labelled(func(c *state.Control) string { return c.KnownTraits().Attributes["name"] })
	}
	if len(fields) != 1 || familyOf(fields[0].Role) == fileInput {
		return Step{}, nil, needsAgent("%d fields are labelled like the input %q, not one", len(fields), name)
	}
	field := fields[0]
	s := Step{Kind: action.Type, Target: r.exactly(field), Text: template.Place(name, "")}
	switch familyOf(field.Role) {
	case chosenFrom:
		s.Kind, s.Text, s.Values = action.Select, "", []string{s.Text}
	case toggled:
		on, known := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[strings.ToLower(value)]
		if !known && field.Role != "radio" {
			return Step{}, nil, needsAgent("the input %q is for a checkbox, and is neither true nor false", name)
		}
		s.Kind, s.Text, s.Checked = action.Click, "", new(on || field.Role == "radio")
		r.touched[template.Place(name, "")] = true
	}
	return s, field, nil
}

func (r *run) guessedSubmit(ctx context.Context, field *state.Control) error {
	buttons := controlsWhere(r.page, func(c *state.Control) bool {
		return c.KnownTraits().Submits && c.KnownTraits().Form == field.KnownTraits().Form
	})
	if len(buttons) != 1 {
		return needsAgent("the form is filled in, and has %d buttons that submit it, not one", len(buttons))
	}
	if deeds := r.newDeeds(wording.Of(buttons[0].Name)).Without(wording.Of("send")); len(deeds) > 0 {
		return needsAgent("the form is filled in, and its %s does more than submit it", describeControl(buttons[0]))
	}
	before := r.page
	if blank := firstControl(before, func(c *state.Control) bool { return isBlank(c) && c.KnownTraits().Form == field.KnownTraits().Form }); blank != nil {
		return needsAgent("the form is filled in, but for the required %s", describeControl(blank))
	}
	if err := r.guessed(ctx, Step{Kind: action.Click, Target: r.exactly(buttons[0]), Form: r.formState(before, nil, nil)}); err != nil {
		return err
	}
	answer := textOf(newLines(before, r.page))
	said := wording.Of(answer)
	formLeft := firstControl(r.page, func(c *state.Control) bool { return c.Role == field.Role && c.Name == field.Name }) == nil
	worked := len(said.Successes())+len(said.Shared(wording.Of("sent submitted received"))) > 0
	understood := wording.IsEnglish(answer) || wording.Of(buttons[0].Name).StartsWithVerb()
	if len(said.Failures()) > 0 || !worked && (!formLeft || !understood) {
		return needsAgent("the form was submitted, and the page does not show for certain that it worked. Do not submit it again unchecked")
	}
	return nil
}
