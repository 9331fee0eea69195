//go:build apps

package realapps

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestBatchCreatesUsersInDjango(t *testing.T) {
	program := os.Getenv("PILOTHOUSE_BIN")
	if program == "" {
		t.Skip("make check-batch-django runs this")
	}
	django, home := start(t, "django3", "db.sqlite3"), t.TempDir()
	a := newAgent(t, home)
	addNina(a, django)
	a.Type("First name", "Zuzana")
	a.Type("Email address", "zn@example.test")
	press(a, "Save", "")
	a.Call("save_flow", args{"name": "add-user", "inputs": args{"username": "nina.novak", "first_name": "Zuzana", "email": "zn@example.test"}})
	a.Call("close", args{})

	const users = 200
	var sheet strings.Builder
	sheet.WriteString("\ufeffUsername;First name;E-mail\r\n")
	for i := range users {
		fmt.Fprintf(&sheet, "new.%03[1]d;Zoë %03[1]d;%03[1]d@example.test\r\n", i)
	}
	if err := os.WriteFile(filepath.Join(home, "users.csv"), []byte(sheet.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	// On SQLite, Django answers writes that overlap with an error.
	batch := exec.Command(program, "batch", "add-user", "--inputs", "users.csv", "--out", "results.csv", "--home", home, "--allow-private", "--concurrency", "1")
	batch.Dir, batch.Env = home, append(os.Environ(), "PILOTHOUSE_SECRETS="+secrets, "PILOTHOUSE_ADBLOCK_LISTS=none")
	said, err := batch.CombinedOutput()
	if t.Logf("%s", said); err != nil {
		t.Error(err)
	}
	django.holds(users, `SELECT count(*) FROM auth_user WHERE first_name = 'Zoë ' || substr(username, 5) AND email = substr(username, 5) || '@example.test'`)
	django.holds(61+1+users, `SELECT count(*) FROM auth_user`)
	django.holds(2, `SELECT count(*) FROM django_session`)
}
