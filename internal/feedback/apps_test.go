//go:build apps && unix

package feedback_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	vite    = "vite@8.4.6 "
	react18 = "react@18.3.1 react-dom@18.3.1 "
	react19 = "react@19.3.1 react-dom@19.3.1 "
	plugin  = "@vitejs/plugin-react@6.4.0 "
)

func shell(t *testing.T, dir string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", words, err, output)
	}
	return string(output)
}

// install writes an app into a folder that is kept between runs, with its packages.
func install(t *testing.T, name string, files sample, packages string) string {
	root := os.Getenv("FEEDBACK_APPS")
	if root == "" {
		root = t.TempDir()
	}
	app := &project{T: t, Dir: filepath.Join(root, name)}
	for file, text := range files {
		app.write(file, text)
	}
	app.write("package.json", `{"private": true, "type": "module"}`)
	shell(t, app.Dir, append([]string{"npm", "install", "--no-audit", "--no-fund", "--prefer-offline"}, strings.Fields(packages)...)...)
	return app.Dir
}

// serve runs a dev server until the test ends.
func serve(t *testing.T, dir, command string) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	words := strings.Fields(fmt.Sprintf("%s --port %d", command, port))
	cmd := exec.Command(filepath.Join(dir, "node_modules", ".bin", words[0]), words[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1"), &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); _ = cmd.Wait() })
	url = fmt.Sprintf("http://localhost:%d", port)
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if response, err := http.Get(url); err == nil {
			response.Body.Close()
			return url
		}
	}
	t.Fatal("the dev server did not start")
	return ""
}

func TestSourcesOfRealApps(t *testing.T) {
	for _, app := range []struct{ name, sample, packages, command string }{
		{"react18", "react", react18 + vite + plugin, "vite"},
		// This plug-in reports lines that count the code which it adds.
		{"react18-vite5", "react", react18 + "vite@5.4.21 @vitejs/plugin-react@4.3.4", "vite"},
		{"react19", "react", react19 + vite + plugin, "vite"},
		{"vue3", "vue", vite + "vue@3.5.49 @vitejs/plugin-vue@6.1.2", "vite"},
		{"svelte5", "svelte", vite + "svelte@5.64.0 @sveltejs/vite-plugin-svelte@7.4.0", "vite"},
		{"next", "next", react19 + "next@16.5.3", "next dev --hostname localhost"},
		{"next-webpack", "next", react19 + "next@16.5.3", "next dev --webpack --hostname localhost"},
	} {
		t.Run(app.name, func(t *testing.T) {
			files := readSample(t, app.sample)
			dir := install(t, app.name, files, app.packages)
			url := serve(t, dir, app.command)
			agent := newAgent(t, dir, url)
			p, _ := openInDev(t, url)
			p.sees("footer", "Tea")
			if app.sample == "next" {
				p.awaits("window.hydrated", "true")
			}
			files.checkSources(p, agent)
			files.checkRepair(p, agent)
		})
	}
}

func TestPackedPackageInAFreshViteApp(t *testing.T) {
	packed := t.TempDir()
	shell(t, "../../web/toolbar", "npm", "pack", "--pack-destination", packed)
	tarballs, _ := filepath.Glob(filepath.Join(packed, "*.tgz"))
	bridge := newProject(t, nil).Bridge
	files := readSample(t, "react")
	files["src/main.jsx"] = "import { Pilothouse } from 'pilothouse-toolbar/react';\n" +
		strings.Replace(files["src/main.jsx"], "<App />", `<App /><Pilothouse endpoint="`+bridge+`" features={{ mcp: true, stability: true }} />`, 1)
	files["server.js"] = `import { mountPilothouse } from 'pilothouse-toolbar';
		import { Pilothouse } from 'pilothouse-toolbar/react';
		import { createElement } from 'react';
		import { renderToString } from 'react-dom/server';
		mountPilothouse({ features: { mcp: true } }).unmount();
		console.log(renderToString(createElement('p', {}, createElement(Pilothouse))));`
	files["types.tsx"] = `import { mountPilothouse } from 'pilothouse-toolbar';
		import { Pilothouse } from 'pilothouse-toolbar/react';
		mountPilothouse({ endpoint: 'x', features: { mcp: true } }).unmount();
		export const toolbar = <Pilothouse features={{ stability: true }} />;
		// @ts-expect-error There is no such feature.
		mountPilothouse({ features: { other: true } });`
	dir := install(t, filepath.Base(t.TempDir())+"-packed", files, react19+vite+plugin+"typescript@6.0.3 @types/react@19.3.4 "+tarballs[0])
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	holds(t, shell(t, dir, "node", "server.js"), "<p></p>")
	shell(t, dir, "npx", "tsc", "--noEmit", "--strict", "--jsx", "react-jsx", "--module", "nodenext", "types.tsx")
	shell(t, dir, "npx", "vite", "build")

	url := serve(t, dir, "vite")
	p, agent := newPerson(t).open(url), newAgent(t, dir, url)
	p.is("document.querySelectorAll('pilothouse-toolbar').length", "1")
	p.annotate("header h1", "Say which teas")
	note := agent.awaitPacket(func(p taskPacket) bool { return strings.Contains(p.text, "file:") }).Packet.Evidence.Annotations[0]

	// The note and its pin outlive a hot update.
	p.eval("window.same = true")
	editAt(t, note.ResolvedSources[0], "Tea shop", "Green tea shop")
	p.sees("h1", "Green")
	p.is("window.same", "true")
	holds(t, agent.verify(note.ID, "changed").Changes.Text.After, "Green tea shop")
	call[any](agent, "resolve", args{"id": note.ID})
	p.sees(bar+"button.pin[data-status=resolved]", "")
}
