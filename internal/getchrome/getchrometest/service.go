// Package getchrometest is a loopback stand-in for the Chrome for Testing service.
package getchrometest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// Version is the stand-in's stable release.
const Version = "156.0.8078.73"

// File is an entry of an archive. A link's content is its target.
type File struct {
	Name, Content string
	Mode          fs.FileMode
}

// Zip packs files.
func Zip(files ...File) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Name}
		header.SetMode(file.Mode)
		content, _ := writer.CreateHeader(header)
		_, _ = content.Write([]byte(file.Content))
	}
	_ = writer.Close()
	return archive.Bytes()
}

// Serve starts the stand-in and returns the address of its index. It gets each archive from the function, by the
// name of the folder that the archive must hold, such as chrome-linux64.
func Serve(t testing.TB, archive func(folder string) []byte) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	const index = "/chrome-for-testing/last-known-good-versions-with-downloads.json"
	mux.HandleFunc(index, func(w http.ResponseWriter, _ *http.Request) {
		channels := map[string]any{}
		for channel, version := range map[string]string{"Stable": Version, "Beta": "157.0.8100.4"} {
			downloads := map[string][]map[string]string{}
			for _, product := range []string{"chrome", "chromedriver", "chrome-headless-shell"} {
				for _, platform := range []string{"linux64", "linux-arm64", "mac-arm64", "mac-x64", "win32", "win64"} {
					address := server.URL + "/chrome-for-testing-public/" + version + "/" + platform + "/" + product + "-" + platform + ".zip"
					downloads[product] = append(downloads[product], map[string]string{"platform": platform, "url": address})
				}
			}
			channels[channel] = map[string]any{"channel": channel, "version": version, "revision": "1", "downloads": downloads}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"timestamp": time.Now(), "channels": channels})
	})
	mux.HandleFunc("/chrome-for-testing-public/"+Version+"/{platform}/{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(archive(strings.TrimSuffix(r.PathValue("file"), ".zip"))))
	})
	return server.URL + index
}
