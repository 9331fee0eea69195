//go:build apps

package realapps

import (
	"fmt"
	"testing"
)

func TestGiteaJobReplaysFiftyTimes(t *testing.T) {
	gitea := start(t, "gitea", "data/gitea.db")
	a := newAgent(t, t.TempDir())
	a.Open(gitea.url)
	a.Click("Sign In")
	a.Type("Username", "admin")
	a.Call("type", args{"ref": a.Ref("<password"), "text": "{{password}}", "submit": true})
	a.Click("New Repository")
	a.Type("Repository Name", "harbour")
	a.Call("select", args{"ref": a.Ref("Issue Labels"), "values": []string{"Default"}})
	a.Click("Create Repository")
	a.Click("Issues", "Code")
	a.Click("New Issue")
	a.Type("Title", "The bell is silent")
	a.Call("select", args{"ref": a.Ref("Labels"), "values": []string{"bug"}})
	a.Click("Create Issue")
	t.Log(a.Call("save_flow", args{
		"name": "report", "inputs": args{"repository": "harbour", "title": "The bell is silent", "label": "bug"},
		"outputs": args{"address": "location.pathname"},
	}))

	const runs = 50
	labels := []string{"enhancement", "question", "help wanted", "invalid", "duplicate"}
	titles := []string{"Error: cannot save", "Delete all is not undone", "Zoë's <b>menu</b> & {{more}}", "Slow start", "Tidy up"}
	for i := range runs {
		repository, title, label := fmt.Sprint("project-", i), fmt.Sprintf("%s %d", titles[i%len(titles)], i), labels[i/2%len(labels)]
		if i%10 == 9 {
			a.Call("close", nil) // The next run must sign in.
		}
		reply := mustRun(a, args{"flow": "report", "input": args{"repository": repository, "title": title, "label": label}})
		if want := fmt.Sprintf(`"/admin/%s/issues/1"`, repository); string(reply.Result.Data["address"]) != want {
			t.Errorf("the output is %s, want %s", reply.Result.Data["address"], want)
		}
		gitea.holds(title+"/"+label, `SELECT group_concat(i.name || '/' || l.name) FROM repository r JOIN issue i ON i.repo_id = r.id
			JOIN issue_label il ON il.issue_id = i.id JOIN label l ON l.id = il.label_id WHERE r.name = ?`, repository)
	}
	gitea.holds(fmt.Sprint(runs+1, " ", runs+1), `SELECT count(*) || ' ' || (SELECT count(*) FROM issue) FROM repository`)
}
