package files

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
)

func write(t *testing.T, path string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(path), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUploads(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	at := func(path string) string { return filepath.Join(root, filepath.FromSlash(path)) }
	for _, file := range []string{".work/app/a.txt", ".work/app/docs/b.pdf", ".work/app/.env", ".work/app/.git/config", ".work/app/data/profiles/Cookies", ".work/app2/c.txt", "named/d.txt", "outside/e.txt"} {
		write(t, at(file))
	}
	for link, target := range map[string]string{"out.txt": "outside/e.txt", "outdir": "outside", "env.txt": ".work/app/.env", "in.txt": ".work/app/a.txt"} {
		if err := os.Symlink(at(target), at(".work/app/"+link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	uploads := Uploads{Project: at(".work/app"), Named: []string{at("named")}, Closed: []string{at(".work/app/data/profiles")}}
	for path, want := range map[string]string{
		"a.txt": at(".work/app/a.txt"), "./docs/../docs/b.pdf": at(".work/app/docs/b.pdf"), "in.txt": at(".work/app/a.txt"), at("named/d.txt"): at("named/d.txt"),
		".env": "dot-file", ".git/config": "dot-file", "env.txt": "dot-file",
		"../app2/c.txt": "outside", at("outside/e.txt"): "outside", at("outside/none.txt"): "outside", "out.txt": "link", "outdir/e.txt": "link",
		uploads.Project + "/outdir/../outside/e.txt": "link",
		"docs": "not a plain file", "": "not a plain file", "none.txt": "no file", "data/profiles/Cookies": "own data",
	} {
		got, err := uploads.resolve(path)
		if err == nil && got != want || err != nil && (filepath.IsAbs(want) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestTheHomeFolderIsNoProject(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, project := range []string{home, filepath.Dir(home), filepath.Join(home, ".codex")} {
		if got, err := (Uploads{Project: project}).resolve(write(t, filepath.Join(project, "auth.json"))); err == nil {
			t.Errorf("took %s", got)
		}
	}
}

func TestDownloadNames(t *testing.T) {
	d := Downloads{Folder: t.TempDir(), Masker: mask.New(map[string][]string{"key": {"q4/Maple&Fir"}})}
	for _, c := range [][2]string{
		{"ledger.csv", "ledger.csv"}, {"ledger.csv", "ledger (1).csv"}, {"../../etc/passwd", "passwd"}, {`..\up.txt`, "up.txt"},
		{".bashrc", "bashrc"}, {"..", "download"}, {"-rf", "rf"}, {"nul.tar.gz", "_nul.tar.gz"}, {"a:b$(x)`.txt. ", "a_b_(x)_.txt"},
		{"in\u202efdp.exe", "infdp.exe"}, {"Übersicht 東京.pdf", "Übersicht 東京.pdf"}, {"for q4_Maple_Fir.txt", "for _secret_key_.txt"},
	} {
		path, err := d.Keep(write(t, filepath.Join(d.Folder, ".part")), c[0])
		if err != nil || path != filepath.Join(d.Folder, c[1]) {
			t.Errorf("%q: got %q, %v; want %q", c[0], path, err, c[1])
		}
	}
}

func TestDownloadsAtTheSameTimeOverwriteNothing(t *testing.T) {
	d := Downloads{Folder: t.TempDir()}
	var all sync.WaitGroup
	for name := range strings.SplitSeq("abcdefgh", "") {
		part := write(t, filepath.Join(d.Folder, name))
		all.Go(func() {
			path, err := d.Keep(part, "report.pdf")
			if content, _ := os.ReadFile(path); err != nil || string(content) != part {
				t.Errorf("%s holds %q, %v", path, content, err)
			}
		})
	}
	all.Wait()
}

func TestEveryNameIsOneVisibleFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suggested := strings.Repeat(rapid.OneOf(rapid.String(), rapid.StringMatching(`[./\\ a東-]*`)).Draw(t, "name"), rapid.IntRange(1, 60).Draw(t, "times"))
		stem, extension := safeName(suggested)
		name := stem + extension
		if !filepath.IsLocal(name) || len(name) > 240 || !utf8.ValidString(name) || strings.ContainsAny(name, "/\\:*?\"<>|\x00\n") || strings.Trim(name, ". ") != name {
			t.Fatalf("got %q", name)
		}
	})
}
