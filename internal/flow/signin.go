package flow

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/flow/template"
	"github.com/pilothouse-dev/pilothouse/internal/flow/wording"
	"github.com/pilothouse-dev/pilothouse/state"
)

// signInNeed is how a notice names a sign-in page.
const signInNeed = "sign-in"

func saysSignIn(texts ...string) bool { return slices.Contains(wording.OfCode(texts...), "signin") }

func isSignInPage(page state.Page) bool {
	passwords := controlsWhere(page, isPasswordField)
	if len(passwords) != 1 || passwords[0].KnownTraits().Attributes["autocomplete"] == "new-password" {
		return false
	}
	signsIn := func(c *state.Control) bool { return familyOf(c.Role) == pressed && c.Href == "" && saysSignIn(c.Name) }
	return passwords[0].KnownTraits().Attributes["autocomplete"] == "current-password" && !offersSignOut(page) ||
		firstControl(page, signsIn) != nil || saysSignIn(append([]string{withoutQuery(page.URL), page.Title}, page.Headings...)...)
}

func offersSignOut(page state.Page) bool {
	return firstControl(page, func(c *state.Control) bool { return slices.Contains(wording.Of(c.Name), "signout") }) != nil
}

// markSignIns marks the steps around the typing of a password into a sign-in form: from the link that leads there,
// to the submission and any one-time code after it.
func markSignIns(events []event, steps []Step) {
	for i, e := range events {
		c := e.target.Control
		if e.action.Kind != action.Type || c == nil || !isPasswordField(c) || !signsIn(events, i) {
			continue
		}
		first, last := i, i
		for first > 0 && leadsToSignIn(events[first-1], events[first]) {
			first--
		}
		for last < len(events)-1 && (!submits(events[last]) || entersCode(events[last+1], steps[last+1])) {
			last++
		}
		for j := first; j <= last; j++ {
			// What greets a user is the account's own, and no answer.
			steps[j].SignIn, steps[j].Expect.Text, steps[j].Expect.Silent = true, nil, false
		}
	}
}

func submits(e event) bool {
	return e.target.Activates != nil && familyOf(e.target.Activates.Role) == pressed && (e.wrote() || !e.inPlace()) || e.action.Submit
}

func signsIn(events []event, typing int) bool {
	e := events[typing]
	end := slices.IndexFunc(events[typing:], submits)
	if end < 0 || slices.ContainsFunc(e.views(), func(page state.Page) bool { return len(controlsWhere(page, isPasswordField)) > 1 }) {
		return false
	}
	purpose, button := e.target.Control.KnownTraits().Attributes["autocomplete"], events[typing+end].target.Activates
	// A password manager's "New login" is a job, which must never be skipped.
	if button != nil && !saysSignIn(button.Name) && (len(wording.Of(button.Name).Shared(wording.Of("save add edit"))) > 0 || offersSignOut(e.before)) {
		return false
	}
	return purpose != "new-password" && (saysSignIn(withoutQuery(e.target.PageURL), e.outcome.Page.Title, e.target.Control.KnownTraits().Section) ||
		button != nil && saysSignIn(button.Name, withoutQuery(formAddress(button))) ||
		purpose == "current-password" && !offersSignOut(e.outcome.Page))
}

func leadsToSignIn(e, next event) bool {
	c := e.target.Control
	if e.action.Kind == action.Navigate || c == nil {
		return false
	}
	sameForm := e.inPlace() && (isField(c.Role) || familyOf(c.Role) == toggled) && e.target.PageURL == next.target.PageURL
	return sameForm || saysSignIn(c.Name) || saysSignIn(withoutQuery(e.target.PageURL))
}

func entersCode(e event, s Step) bool {
	c := e.target.Control
	return e.action.Kind == action.Type && c != nil && len(s.secrets()) > 0 && isCodeField(c)
}

func isCodeField(c *state.Control) bool {
	return c.KnownTraits().Attributes["autocomplete"] == "one-time-code" || len(wording.Of(c.Name).Shared(wording.Of("code passcode otp totp"))) > 0
}

// asksForCode reports the second part of a sign-in, which a site leaves out on a device that it knows.
func asksForCode(steps []Step, i int) bool {
	return i > 0 && steps[i-1].SignIn && len(steps[i-1].Expect.Writes) > 0 && steps[i].Kind == action.Type && len(steps[i].secrets()) > 0 && steps[i].Target.Role != "password"
}

// signInEnd returns the index after the sign-in, or its code, that starts at i, or i when none does.
func signInEnd(steps []Step, i int) int {
	if i > 0 && i < len(steps) && steps[i-1].SignIn && !asksForCode(steps, i) {
		return i
	}
	for i < len(steps) && steps[i].SignIn {
		i++
	}
	return i
}

// pastSignIn returns the index after the sign-in that starts at i when the page shows that it is done already, or i.
func (r *run) pastSignIn(i int) int {
	steps := r.flow.Steps
	end := signInEnd(steps, i)
	if end == i || r.notice != nil || r.page.Status >= 400 || firstControl(r.page, isPasswordField) != nil || !r.isOwnAccount(steps[i:end]) {
		return i
	}
	if asksForCode(steps, i) && firstControl(r.page, func(c *state.Control) bool { return isField(c.Role) && isCodeField(c) }) != nil {
		return i
	}
	after := steps[end-1].Expect.Address
	arrived := after != "" && r.compare(after, r.page.URL) == template.SamePage
	if first := steps[i].Target; first != nil && r.isOnPage(first) && !offersSignOut(r.page) && (!arrived || !isField(first.Role)) {
		return i
	}
	if arrived || offersSignOut(r.page) || end < len(steps) && steps[end].Target != nil && r.isOnPage(steps[end].Target) {
		return end
	}
	return i
}

// isOwnAccount is false when the browser has signed in as someone else, or nothing shows that it has as the inputs say.
func (r *run) isOwnAccount(signIn []Step) bool {
	const topLines = 6
	for _, s := range signIn {
		used, known := r.accounts[r.origin][accountField(s)]
		if known && used != s.Text && isSecretName(used) == isSecretName(s.Text) && !s.TakesInput() {
			return false
		}
		for _, name := range template.Names(s.Text) {
			used, known := r.accounts[r.origin][name]
			shown := slices.ContainsFunc(r.page.Lines[:min(len(r.page.Lines), topLines)], func(line state.Line) bool {
				return mentions(line.Text(), r.values[name])
			})
			if !r.hidden[name] && (known && used != r.values[name] || !known && !shown) {
				return false
			}
		}
	}
	return true
}

// accountField is the key under which the user name that a step types is kept. It is "" for other steps.
func accountField(s Step) string {
	if s.Kind != action.Type || s.Target.Sensitive || isCodeField(&state.Control{Name: s.Target.Name}) {
		return ""
	}
	return "field: " + s.Target.Name
}

// noteAccount keeps the user name and the inputs that a step of a sign-in has typed.
func (e *Engine) noteAccount(s Step, f frame) {
	if !s.SignIn {
		return
	}
	if e.accounts[f.origin] == nil {
		e.accounts[f.origin] = template.Values{}
	}
	if key := accountField(s); key != "" {
		e.accounts[f.origin][key] = f.values.Fill(s.Text)
	}
	maps.Copy(e.accounts[f.origin], f.values.Only(template.Names(s.Text)))
}

// isSignedOut reports a sign-in page at a step that expected none.
func (r *run) isSignedOut(s Step) bool {
	nextSignsIn := r.at < len(r.flow.Steps) && r.flow.Steps[r.at].SignIn
	return !r.guessing && !s.SignIn && !nextSignsIn && isSignInPage(r.page)
}

// signInAgain signs in as another flow of the site does, or with the secrets that belong to it. The run may then
// start over, provided that it has written nothing.
func (r *run) signInAgain(ctx context.Context, cause error) error {
	if s := stopFor(cause); s.status != Diverged {
		return cause
	}
	signedOut := &stopped{
		status: NeedsPerson, expected: stopFor(cause).expected, seen: "a sign-in page at " + r.page.URL,
		reason: "the site asks for a sign-in. Sign in, or have the user do so, and run the task again",
	}
	if r.signedIn || r.result.Wrote || r.task.RetryLimit < 0 || template.Origin(r.page.URL) != r.origin {
		return signedOut
	}
	steps := r.knownSignIn(ctx)
	if steps == nil {
		steps, _ = r.guessSignIn(r.ownSecrets())
	}
	if steps == nil {
		return signedOut
	}
	r.signedIn = true
	at, current := r.at, r.current
	for _, s := range steps {
		s.Expect = Expectation{} // Where a sign-in leads depends on the page that asked for it.
		if err := r.step(ctx, at, s, false); err != nil {
			return err
		}
	}
	if r.at, r.current = at, current; isSignInPage(r.page) {
		return signedOut
	}
	r.result.Metrics.Recoveries++
	r.result.Healed = append(r.result.Healed, "signed in again")
	return nil
}

// knownSignIn returns the steps by which a saved flow of this site gets past the page, when they take no inputs.
func (r *run) knownSignIn(ctx context.Context) []Step {
	const mostFlows = 20
	if r.memory == nil {
		return nil
	}
	flows, _ := r.memory.Flows(ctx, Filter{Origin: r.origin, Limit: mostFlows})
	for _, summary := range flows {
		saved, err := r.memory.Flow(ctx, summary.Name, 0)
		if err != nil {
			continue
		}
		steps := slices.DeleteFunc(saved.Flow.Steps, func(s Step) bool { return !s.SignIn })
		first := slices.IndexFunc(steps, func(s Step) bool { return s.Kind == action.Type })
		if first < 0 || slices.ContainsFunc(steps, func(s Step) bool { return len(s.uses()) > 0 }) {
			continue
		}
		if r.isOnPage(steps[first].Target) {
			return steps[first:]
		}
	}
	return nil
}

// ownSecrets returns the secrets that belong to the page's site. One that has no site yet may be for any other.
func (r *run) ownSecrets() []string {
	if r.options.Secrets == nil {
		return nil
	}
	here, _ := r.options.Secrets(r.page.URL)
	anywhere, _ := r.options.Secrets("https://elsewhere.invalid/")
	return slices.DeleteFunc(here, func(name string) bool { return slices.Contains(anywhere, name) })
}

// guessSignIn fills in a sign-in form from the inputs, and from the secrets whose names say what they are.
func (r *run) guessSignIn(secrets []string) ([]Step, error) {
	if !isSignInPage(r.page) {
		return nil, needsAgent("the page has no sign-in form with one password field")
	}
	secret := firstControl(r.page, isPasswordField)
	names := controlsWhere(r.page, func(c *state.Control) bool {
		return familyOf(c.Role) == typedInto && c.KnownTraits().Form == secret.KnownTraits().Form && !isSearchField(c)
	})
	user, pass := r.credential(secrets, "user", "email", "login", "account"), r.credential(secrets, "pass", "pw")
	if len(names) > 1 || pass == "" || len(names) == 1 && user == "" {
		return nil, needsAgent("it is not certain what to sign in with. Set one secret named like username and one like password")
	}
	var steps []Step
	if len(names) == 1 {
		steps = append(steps, Step{Kind: action.Type, Text: user, Target: r.exactly(names[0]), SignIn: true})
	}
	return append(steps, Step{Kind: action.Type, Text: pass, Submit: true, Target: r.exactly(secret), SignIn: true}), nil
}

// credential returns the template for the one input, or else the one secret, whose name has one of these parts.
func (r *run) credential(secrets []string, parts ...string) string {
	named := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			name = strings.ToLower(name)
			isPassword := strings.Contains(name, "pass") || strings.Contains(name, "pw")
			return !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) }) || isPassword && parts[0] != "pass"
		})
	}
	if inputs := named(sortedKeys(r.inputs)); r.guessing && len(inputs) == 1 {
		return template.Place(inputs[0], "")
	}
	if fitting := named(secrets); len(fitting) == 1 {
		return fitting[0]
	}
	return ""
}
