package config

import (
	"os"
	"testing"
)

func FuzzAProjectFileNeverWidens(f *testing.F) {
	f.Add([]byte("\ufeff{\"version\": 1, // a\n\"allowedHosts\": [\"*.a.test\"], \"headless\": true, \"allowPrivate\": false,}"))
	dir := f.TempDir()
	path, _, err := InitProject(dir)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		s := Defaults(dir)
		if s.applyProjectFile(nil) == nil && (s.AllowPrivate || s.Chrome != "" || s.Attach != "" || len(s.UploadDirs) > 0) {
			t.Fatalf("got %+v", s)
		}
	})
}
