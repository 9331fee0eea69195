package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/getchrome/getchrometest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pilothouse": main})
}

// TestScripts runs the program as a user would. Each script has an empty home, and its files are served at $SITE.
func TestScripts(t *testing.T) {
	browser, err := chrome.Find(os.Getenv("PILOTHOUSE_CHROME"), "", true)
	if err != nil {
		t.Fatal(err)
	}
	index := getchrometest.Serve(t, func(folder string) []byte {
		return getchrometest.Zip(getchrometest.File{Name: folder + "/chrome-headless-shell", Mode: 0o755, Content: fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"\n", browser)})
	})
	released, err := filepath.Abs("../../testdata/released")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"capture": capture, "holds": holds},
		Setup: func(env *testscript.Env) error {
			site := httptest.NewServer(http.FileServer(http.Dir(env.WorkDir)))
			env.Defer(site.Close)
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "HOME="+home, "SITE="+site.URL, "BROWSER="+browser, "CHROME_INDEX="+index, "RELEASED="+released,
				"PILOTHOUSE_CHROME="+browser, "PILOTHOUSE_HEADLESS=1", "PILOTHOUSE_ADBLOCK_LISTS=none",
				"TMPDIR="+os.TempDir()) // Chromium puts a socket there, whose path must be short.
			return os.MkdirAll(home, 0o755)
		},
	})
}

// capture NAME PATTERN sets a variable to the pattern's first group in the last command's output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// holds FILE checks that the last command's JSON has all that the file's has. Its objects may have more.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	var got, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	ts.Check(lacking(got, want, "$"))
}

func lacking(got, want any, path string) (err error) {
	members, isObject := got.(map[string]any)
	items, isList := got.([]any)
	if wanted, ok := want.(map[string]any); ok && isObject {
		for name := range wanted {
			err = errors.Join(err, lacking(members[name], wanted[name], path+"."+name))
		}
	} else if wanted, ok := want.([]any); ok && isList && len(items) == len(wanted) {
		for i := range wanted {
			err = errors.Join(err, lacking(items[i], wanted[i], fmt.Sprintf("%s[%d]", path, i)))
		}
	} else if !reflect.DeepEqual(got, want) {
		err = fmt.Errorf("%s is %v, want %v", path, got, want)
	}
	return err
}
