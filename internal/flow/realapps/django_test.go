//go:build apps

package realapps

import (
	"regexp"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

// exactly returns the ref of the first control that has just this name, from the line that has the text.
func exactly(a *browsertest.Agent, name, after string) string {
	a.Helper()
	page := a.Call("snapshot", args{"whole_page": true})
	found := regexp.MustCompile(`(?ms)` + regexp.QuoteMeta(after) + `.*?\[(e\d+)\]<[^>]*>` + regexp.QuoteMeta(name) + `( [\[(|=·]|$)`).FindStringSubmatch(page)
	if found == nil {
		a.Fatalf("no control is named %q:\n%s", name, page)
	}
	return found[1]
}

func press(a *browsertest.Agent, name, after string) {
	a.Helper()
	a.Call("click", args{"ref": exactly(a, name, after)})
}

// addNina signs in, and adds a user as far as the second form.
func addNina(a *browsertest.Agent, django *webApp) {
	a.Open(django.url + "/admin/")
	a.Type("Username", "admin")
	a.Type("Password", "{{password}}")
	a.Click("Log in")
	a.Click("Add", "Users")
	a.Type("Username", "nina.novak")
	a.Call("type", args{"ref": exactly(a, "Password", ""), "text": "{{initial}}"})
	a.Type("Password confirmation", "{{initial}}")
	press(a, "Save", "")
}

// teachDjango adds a user, puts it in a group, searches for another and deletes that in bulk.
func teachDjango(a *browsertest.Agent, django *webApp) {
	addNina(a, django)
	a.Call("select", args{"ref": a.Ref("<select multiple>", "Available groups"), "values": []string{"Sales"}})
	press(a, "Choose", "Available groups")
	press(a, "Save", "")
	a.Call("type", args{"ref": a.Ref("<input>", "Select user to change"), "text": "ben.brown", "submit": true})
	a.Call("click", args{"ref": a.Ref("<checkbox>", "ben.brown@")})
	a.Call("select", args{"ref": a.Ref("Action"), "values": []string{"Delete selected users"}})
	press(a, "Go", "")
	a.Click("Yes, I’m sure")
	a.Log(a.Call("save_flow", args{
		"name": "swap", "goal": "Add nina.novak to Sales and delete ben.brown",
		"inputs": args{"user": "nina.novak", "group": "Sales", "leaver": "ben.brown"},
	}))
}

func swap(user, group, leaver string) args {
	return args{"flow": "swap", "input": args{"user": user, "group": group, "leaver": leaver}}
}

// swapped checks the job's effects, and that there was no other.
func (a *webApp) swapped(user, group, leaver string) {
	a.Helper()
	a.holds(group, `SELECT group_concat(g.name) FROM auth_user u JOIN auth_user_groups ON user_id = u.id JOIN auth_group g ON g.id = group_id WHERE username = ?`, user)
	a.holds(0, `SELECT count(*) FROM auth_user WHERE username = ?`, leaver)
	a.holds("61 0 1", `SELECT count(*) || ' ' || (SELECT count(*) FROM auth_user_user_permissions) || ' ' || sum(is_superuser) FROM auth_user`)
}

func TestDjangoJobSurvivesAnUpgrade(t *testing.T) {
	old, home := start(t, "django3", "db.sqlite3"), t.TempDir()
	teacher := newAgent(t, home)
	teachDjango(teacher, old)
	old.swapped("nina.novak", "Sales", "ben.brown")
	mustRun(teacher, args{"goal": "Add omar.okafor to Editors and delete cleo.chen"})
	old.swapped("omar.okafor", "Editors", "cleo.chen")

	a := newAgent(t, home)
	mustRun(a, swap("pia", "Billing", "dev.diaz"))
	old.swapped("pia", "Billing", "dev.diaz")
	if again := runTask(a, swap("pia", "Support", "eva.evans")); again.Status != flow.Diverged || again.Step != 9 {
		t.Errorf("adding a user twice ended %s: %+v", again.Status, again.Stop)
	}
	old.swapped("pia", "Billing", "dev.diaz")

	upgraded, memory := start(t, "django6", "db.sqlite3"), a.Client.Tasks.Memory
	saved, err := memory.Flow(t.Context(), "swap", 0)
	if saved.Flow.Origin = upgraded.url; err == nil {
		_, err = memory.SaveFlow(t.Context(), saved.Flow, "imported", 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("on 6.0, with no repair, it healed %q", mustRun(a, swap("quinn.quade", "Engineering", "finn.adams")).Healed)
	upgraded.swapped("quinn.quade", "Engineering", "finn.adams")
	if healed := mustRun(a, swap("rui.reis", "Support", "gita.chen")).Healed; len(healed) > 0 {
		t.Errorf("the heals were not kept: %q", healed)
	}
	upgraded.swapped("rui.reis", "Support", "gita.chen")
}
