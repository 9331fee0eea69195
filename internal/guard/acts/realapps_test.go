//go:build apps && unix

package acts_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/ask"
	"github.com/pilothouse-dev/pilothouse/internal/browsertest"
	"github.com/pilothouse-dev/pilothouse/internal/config"
)

const pagesOfAnApp = 70

func TestRealApps(t *testing.T) {
	django := func(agent *browsertest.Agent, origin string) string {
		agent.Open(origin + "/admin/auth/user/3/change/")
		agent.Click("Delete", "Important dates")
		return agent.Ref("Yes")
	}
	for _, app := range []struct {
		name, signIn string
		// toDelete returns the ref of a button that deletes.
		toDelete func(agent *browsertest.Agent, origin string) string
		more     []string
	}{
		{"django3", "/admin/", django, nil},
		{"django6", "/admin/", django, nil},
		{"dokuwiki", "/doku.php?do=login", func(agent *browsertest.Agent, origin string) string {
			agent.Open(origin + "/doku.php?do=admin&page=usermanager")
			return agent.Ref("Delete Selected")
		}, []string{"/doku.php?do=admin", "/doku.php?do=profile"}},
		{"gitea", "/user/login", func(agent *browsertest.Agent, origin string) string {
			agent.Open(origin + "/repo/create")
			agent.Type("Repository Name", "notes")
			agent.Click("Create Repository")
			agent.Open(origin + "/admin/notes/settings")
			return agent.Ref("Delete This Repository")
		}, []string{"/user/settings/account", "/user/settings/security", "/user/settings/security/two_factor/enroll", "/-/admin/users/new", "/-/admin/auths/new", "/-/admin/users/1/edit", "/admin/notes/settings"}},
		{"node-red", "/", func(agent *browsertest.Agent, origin string) string {
			agent.Open(origin)
			agent.Call("click", args{"ref": agent.Ref("Flow 1"), "gesture": "double"})
			return agent.Ref("Delete")
		}, nil},
	} {
		t.Run(app.name, func(t *testing.T) {
			origin, _ := browsertest.StartApp(t, app.name)
			stranger := newAgent(t)
			stranger.Open(origin + app.signIn)
			stranger.Sees(`NEEDS A PERSON \(sign-in\)`)

			own := browsertest.NewApp(t, withSecrets(`{"pw": "`+browsertest.AppPassword+`"}`))
			agent := browsertest.NewAgent(noPassword{t}, own)
			agent.Open(origin + app.signIn)
			agent.Lacks("NEEDS A PERSON")
			agent.Type("Username", "admin")
			agent.Call("type", args{"ref": agent.Ref("<password"), "text": "{{pw}}", "submit": true})
			agent.Lacks("<password")
			agent.Call("log", nil)
			agent.Fails("click", args{"ref": app.toDelete(agent, origin)}, `needs confirmation.*seems to delete`)

			crawl(t, agent, origin, append(app.more, strings.Split(app.signIn, "?")[0]))
			findNoPassword(t, own.Settings.Home)
		})
	}
}

// noPassword fails a test whose log, which has every reply, holds the password.
type noPassword struct{ testing.TB }

func (t noPassword) Logf(format string, values ...any) {
	if line := fmt.Sprintf(format, values...); strings.Contains(line, browsertest.AppPassword) {
		t.Errorf("the password is in %s", line)
	} else if os.Getenv("REPLIES") != "" {
		t.Log(line)
	}
}

func findNoPassword(t *testing.T, home string) {
	_ = filepath.WalkDir(home, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(browsertest.AppPassword)) {
			t.Errorf("the password is in %s", path)
		}
		return nil
	})
}

// crawl surveys one page of each shape of address.
func crawl(t *testing.T, agent *browsertest.Agent, origin string, paths []string) {
	varying := regexp.MustCompile(`#.*|\d+|\b(id|ns|q|o|sort|lang|[a-z_]+__\w+)=[^&]*`)
	leaves := regexp.MustCompile(`logout|login|swagger|feed|\.(rss|atom|txt|zip|gz)$`)
	var queue []string
	for _, path := range paths {
		queue = append(queue, origin+path)
	}
	all, seen := survey{asking: map[string]bool{}}, map[string]bool{}
	for ; len(queue) > 0 && all.pages < pagesOfAnApp; queue = queue[1:] {
		if shape := varying.ReplaceAllString(queue[0], ""); !seen[shape] && strings.HasPrefix(queue[0], origin) && !leaves.MatchString(queue[0]) {
			seen[shape] = true
			queue = append(queue, all.add(t, agent, queue[0])...)
		}
	}
	all.report(t)
}

func TestRealWindow(t *testing.T) {
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	output, _ := screen.StdoutPipe()
	browsertest.Start(t, screen)
	number, _ := bufio.NewReader(output).ReadString('\n')
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	origin, _ := browsertest.StartApp(t, "django6")
	signInByHand := func() {
		// With no window manager, keys go to the window under the pointer.
		for _, words := range []string{"mousemove 400 500", "type admin", "key Tab", "type " + browsertest.AppPassword, "key Return"} {
			if out, err := exec.Command("xdotool", strings.Fields(words)...).CombinedOutput(); err != nil {
				t.Errorf("xdotool: %v: %s", err, out)
			}
		}
	}
	visible := func(s *config.Settings) { s.Headless, s.InterventionTimeout = false, time.Minute }

	t.Run("a client that can ask", func(t *testing.T) {
		agent := browsertest.NewAgent(withUser{noPassword{t}, func(ctx context.Context, q ask.Question) (bool, error) {
			t.Log(q.Message)
			signInByHand()
			<-ctx.Done()
			return false, ctx.Err()
		}}, browsertest.NewApp(t, visible))
		agent.Open(origin + "/admin/")
		agent.Sees("Site administration")
		agent.Lacks("NEEDS A PERSON")
	})
	t.Run("one that cannot", func(t *testing.T) {
		agent := browsertest.NewAgent(noPassword{t}, browsertest.NewApp(t, visible))
		agent.Open(origin + "/admin/")
		agent.Sees(`NEEDS A PERSON \(sign-in\).*browser's window.*browser_resume`)
		go signInByHand()
		agent.Call("resume", args{"timeout_s": 60})
		agent.Sees("Site administration")
	})
}
