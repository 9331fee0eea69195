package person

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// neverAutomated are sites whose terms forbid automation, and which close accounts over it.
const neverAutomated = "linkedin.com facebook.com instagram.com threads.com tiktok.com x.com twitter.com ticketmaster.com"

func (p Policy) mustStop(address string) bool {
	host, err := hosts.FromURL(address)
	if err != nil {
		return false
	}
	for site := range strings.FieldsSeq(neverAutomated) {
		if strings.HasSuffix("."+host.Name, "."+site) {
			return true
		}
	}
	return p.StopHosts.Match(host)
}

// task is what the person has to do.
func (w wall) task() string {
	switch w {
	case signIn:
		return "sign in"
	case code:
		return "enter a one-time code"
	case approval:
		return "approve the sign-in on another device"
	case signInLink:
		return "open the sign-in link that the site sent"
	case passkey:
		return "use a passkey or security key"
	case bankCheck:
		return "confirm the payment with the bank"
	default:
		return "pass a check for humans"
	}
}

func (w wall) mayClear() bool { return w == browserCheck || w == interlude }

func (w wall) isBotCheck() bool { return w == captcha || w == browserCheck || w == blocked }

// canBePassed reports whether a person can do it as things stand. An approval needs no window.
func (p Policy) canBePassed(w wall) bool {
	return w == approval || p.Window != nil && p.Window.Visible()
}

func (p Policy) notice(f finding) *action.Notice {
	site := hosts.Label(f.page.URL)
	switch {
	case f.wall == "" || f.wall == interlude || len(f.secrets) > 0:
		return nil
	case f.wall.isBotCheck() && p.mustStop(f.page.URL):
		return &action.Notice{Kind: action.Stop, Text: site + " checks for bots, and must not be automated. Leave it, and tell the user."}
	case f.wall == blocked && f.page.Status == http.StatusTooManyRequests:
		return &action.Notice{Kind: action.Blocked, Text: site + " refuses this browser for making too many requests. Do not try to get around that; tell the user."}
	case f.wall == blocked:
		return &action.Notice{Kind: action.Blocked, Text: site + " refuses this browser. Nobody can fix that from here, so do not try again; tell the user."}
	}
	text := fmt.Sprintf("%s needs the user to %s", site, f.wall.task())
	switch {
	case f.wall == approval:
		text += ". Tell them, then call browser_resume."
	case p.canBePassed(f.wall):
		text += " in the browser's window. Tell them, then call browser_resume."
	case f.wall.isBotCheck() || f.wall == bankCheck:
		text += ", but the window is hidden. Starting with PILOTHOUSE_HEADLESS=0 shows it."
	default:
		text += ", but the window is hidden. Starting with PILOTHOUSE_HEADLESS=0 shows it; `pilothouse login URL` signs a profile in beforehand."
	}
	return &action.Notice{Kind: action.NeedsPerson, Need: string(f.wall), Text: text}
}
