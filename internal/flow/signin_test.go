package flow_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

const (
	ownSecrets = `{"username": {"value": "captain-haddock", "allowedHosts": ["app.test"]}, "password": {"value": "Tulip-river-88", "allowedHosts": ["app.test"]}}`
	signedIn   = "/login pw=Tulip-river-88&user=captain-haddock"
)

// behindSignIn is the invoice app, for those who have signed in.
func behindSignIn() map[string]page {
	pages := invoices()
	list := pages["/"]
	pages["/"] = func(w http.ResponseWriter, r *http.Request) string {
		if _, err := r.Cookie("user"); err != nil {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
		return list(w, r)
	}
	pages["/login"] = func(w http.ResponseWriter, r *http.Request) string {
		if r.FormValue("pw") == "Tulip-river-88" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user")})
			http.Redirect(w, r, "/", http.StatusFound)
		}
		return `<h1>Welcome</h1><form method=post><label>User <input name=user></label><label>Password <input type=password name=pw></label><button>Sign in</button></form>`
	}
	return pages
}

func (a *agent) signInAndDraft(user string) {
	a.open("/")
	a.fill("User", user)
	a.fill("Password", "{{password}}")
	a.click("Sign in")
	a.click("New invoice", "Bob")
	a.fill("Amount", "120")
	a.click("Save draft")
}

func TestASignInIsSkippedWhenItIsDone(t *testing.T) {
	a := onMock(t, behindSignIn()).restart(ownSecrets)
	a.signInAndDraft("{{username}}")
	a.save(invoiceLesson)
	a.ends(forCy, flow.Done, cySaved)
	a.browser.Close()
	if a.ends(forCy, flow.Done, signedIn, cySaved); strings.Contains(a.stored(), "Tulip") {
		t.Error("the password is stored")
	}
	a.browser.Close()
	a.restart("").ends(forCy, flow.NeedsPerson)
}

func TestASignInIsNotSkippedForAnotherAccount(t *testing.T) {
	a := onMock(t, behindSignIn()).restart(ownSecrets)
	a.signInAndDraft("tintin")
	a.save(flow.Lesson{Inputs: values{"user": "tintin"}})
	a.ends(job(values{"user": "tintin"}), flow.Done, "/save amount=120&customer=Bob")
	a.ends(job(values{"user": "snowy"}), flow.Diverged)
}

func TestASessionThatHasEnded(t *testing.T) {
	const loose = `{"username": "captain-haddock", "password": "Tulip-river-88"}`
	a := onMock(t, behindSignIn()).restart(ownSecrets)
	a.ends(flow.Task{Goal: "Sign in to " + a.origin}, flow.Done, signedIn)
	a.draftInvoice().save(invoiceLesson)

	a.browser.Close()
	a.restart("").ends(forCy, flow.NeedsPerson)
	a.restart(loose).ends(forCy, flow.NeedsPerson) // They might be another site's.
	a.restart(ownSecrets).ends(forCy, flow.Done, signedIn, cySaved)

	a.browser.Close()
	a.restart(loose).signInAndDraft("{{username}}")
	a.save(flow.Lesson{Name: "with sign-in"})
	a.browser.Close()
	a.restart(loose).ends(forCy, flow.Done, signedIn, cySaved)

	a.browser.Close()
	a.restart(`{"username": "captain-haddock", "password": "not-the-password"}`).ends(forCy, flow.NeedsPerson, "/login pw=not-the-password&user=captain-haddock")
}

func TestASignInInAnotherLanguage(t *testing.T) {
	for _, button := range []string{"Anmelden", "Se connecter", "Iniciar sesión", "ログイン"} {
		pages := behindSignIn()
		login := pages["/login"]
		pages["/login"], pages["/start"] = func(w http.ResponseWriter, r *http.Request) string {
			http.Redirect(w, r, "/start", http.StatusFound)
			return ""
		}, func(w http.ResponseWriter, r *http.Request) string {
			return strings.ReplaceAll(login(w, r), "Sign in", button)
		}
		a := onMock(t, pages).restart(ownSecrets)
		a.open("/")
		a.fill("User", "{{username}}")
		a.fill("Password", "{{password}}")
		a.click(button)
		a.click("Help")
		a.save(flow.Lesson{})
		a.ends(job(nil), flow.Done)
	}
}

func TestAFormAboutLoginsIsNoSignIn(t *testing.T) {
	a := onMock(t, map[string]page{
		"/":           static(`<h1>Vault</h1><a href=/logins/new>New login</a> <a href=/out>Log out</a>`),
		"/logins/new": static(`<h1>New login</h1><form method=post action=/logins><label>Site <input name=site></label><label>Password <input type=password name=pw></label><button>Save</button></form>`),
		"/logins":     static(`<h1>Saved</h1>`),
	}).restart(ownSecrets)
	a.open("/")
	a.click("New login")
	a.fill("Site", "bank")
	a.fill("Password", "{{password}}")
	a.click("Save")
	a.save(flow.Lesson{})
	a.ends(job(nil), flow.Done, "/logins pw=Tulip-river-88&site=bank")
}

func TestAOneTimeCode(t *testing.T) {
	const secrets = `{"password": {"value": "Tulip-river-88", "allowedHosts": ["app.test"]}, "code": {"totp": "JBSWY3DPEHPK3PXP", "allowedHosts": ["app.test"]}}`
	pages := behindSignIn()
	direct := pages["/login"]
	pages["/login"] = func(w http.ResponseWriter, r *http.Request) string {
		if r.Method == http.MethodPost {
			return `<h1>Second step</h1><form method=post action=/code><label>Code <input name=code autocomplete=one-time-code></label><button>Verify</button></form>`
		}
		return direct(w, r)
	}
	pages["/code"] = func(w http.ResponseWriter, r *http.Request) string {
		if len(r.FormValue("code")) == 6 {
			r.Form.Set("pw", "Tulip-river-88")
		}
		return direct(w, r)
	}
	a := onMock(t, pages).restart(secrets)
	a.open("/")
	a.fill("User", "tintin")
	a.fill("Password", "{{password}}")
	a.click("Sign in")
	a.fill("Code", "{{code}}")
	a.click("Verify")
	a.click("Help")
	a.save(flow.Lesson{})
	a.ends(job(nil), flow.Done)

	a.browser.Close()
	if result := a.engine.Run(t.Context(), job(nil)); result.Status != flow.Done || len(a.takePosts()) != 2 {
		t.Errorf("with a fresh code it ended %s: %s", result.Status, result.Reason)
	}
	a.browser.Close()
	a.set("/login", direct) // The site remembers the device.
	a.ends(job(nil), flow.Done, "/login pw=Tulip-river-88&user=tintin")
}

func TestASignInIsNotSkippedForAnotherFlowsAccount(t *testing.T) {
	a := onMock(t, behindSignIn()).restart(ownSecrets)
	a.signInAndDraft("tintin")
	a.save(invoiceLesson)
	a.browser.Close()
	a.signInAndDraft("snowy")
	a.save(flow.Lesson{Name: "other"})
	a.ends(forCy, flow.Diverged)
}

func TestWhatGreetsAUserMayChange(t *testing.T) {
	pages := behindSignIn()
	home, greeting := pages["/"], "<p>There is nothing new.</p>"
	pages["/"] = func(w http.ResponseWriter, r *http.Request) string { return greeting + home(w, r) }
	a := onMock(t, pages).restart(ownSecrets)
	a.signInAndDraft("{{username}}")
	a.save(invoiceLesson)
	a.browser.Close()
	greeting = "<p>Ada says that the printer is not working.</p>"
	a.ends(forCy, flow.Done, signedIn, cySaved)
}
