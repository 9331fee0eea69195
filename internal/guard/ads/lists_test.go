package ads

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// publisher serves one list. With none, it never answers.
type publisher struct {
	list    string
	fetches int
}

func (p *publisher) RoundTrip(r *http.Request) (*http.Response, error) {
	if p.fetches++; p.list == "" {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(p.list))}, nil
}

func TestListsAreFetchedWeeklyAndAGoodCopyIsKept(t *testing.T) {
	const source = "https://lists.test/a.txt"
	cache := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct {
			name, published string
			age             time.Duration
			fetches         int
			blocked         string
		}{
			{"no copy and no answer", "", 0, 1, ""},
			{"the first fetch", "||one.test^", 0, 1, "one.test"},
			{"a fresh copy", "||two.test^", 6 * 24 * time.Hour, 0, "one.test"},
			{"a hotel's page", "<html>\nSign in", listLifetime, 1, "one.test"},
			{"no answer", "", listLifetime, 1, "one.test"},
			{"a week later", "||two.test^", listLifetime, 1, "two.test"},
		} {
			_ = os.Chtimes((&Lists{cacheDir: cache}).path(source), time.Time{}, time.Now().Add(-c.age))
			p := &publisher{list: c.published}
			lists := Load([]string{source}, cache, p)
			synctest.Wait()
			for _, host := range []string{"one.test", "two.test"} {
				if lists.Blocks(script("https://"+host+"/")) != (host == c.blocked) || p.fetches != c.fetches {
					t.Errorf("%s: wrong on %s, after %d fetches", c.name, host, p.fetches)
				}
			}
			lists.Close()
		}
	})
}

func TestAFileMayBeSavedAsEditorsSaveIt(t *testing.T) {
	const list = "||one.test^\r\n"
	for _, saved := range []string{"\xef\xbb\xbf" + list, "\xff\xfe" + strings.Join(strings.Split(list, ""), "\x00") + "\x00"} {
		path := filepath.Join(t.TempDir(), "list.txt")
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		lists := Load([]string{path}, "", nil)
		if !lists.Blocks(script("https://one.test/")) {
			t.Errorf("%q blocks nothing", saved)
		}
		lists.Close()
	}
}
