package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAMistakeInTheCommandLineNamesItself(t *testing.T) {
	for line, want := range map[string]string{
		"instal --target=claude":       `did you mean "install"?`,
		"smoke runn":                   `did you mean "run"?`,
		"click e1":                     `did you mean "pilothouse browse click"?`,
		"browse open a.test":           `did you mean "pilothouse browse navigate"?`,
		"flow run invoice":             `did you mean "pilothouse run"?`,
		"version":                      `did you mean "pilothouse --version"?`,
		"help flw":                     `did you mean "flow"?`,
		"completion bsh":               `did you mean "bash"?`,
		"flow restore invoice":         "VERSION is missing",
		"research":                     "URL is missing",
		"browse select e1":             "VALUES is missing",
		"browse find two words":        "in quotes",
		"serve http":                   "did you mean --http?",
		"serve --headless false":       "join a value",
		"uninstall claude":             "named with --target",
		"install claude":               "named with --target",
		"run customer=Cy invoice":      "the flow before its inputs",
		"batch invoice --input a.csv":  "did you mean --inputs?",
		"browse snapshot --whole_page": "did you mean --whole-page?",
		"-version":                     "two dashes",
		"run invoice --timeout 30":     "such as 30s",
		"bridge --port 99999":          "from 0 to 65535",
		"serve --mcp --http":           "not both",
		"serve --tools=":               "names no group",
		"serve --headless=maybe":       "neither 1 nor 0",
		"serve --profile a/b":          "--profile: ",
		"install --target=emacs":       `there is no client "emacs"; the clients are claude, `,
		"setup --allow-private":        "setup -- --allow-private",
		"install -- --tools=all":       "picks among browser, ",
		"install -- --port=1":          "not those for HTTP",
		"install --target=":            "no client is named",
		"doctor --location=here":       "one of all, global, local",
	} {
		cmd := exec.CommandContext(t.Context(), "pilothouse", strings.Fields(line)...)
		cmd.Dir = t.TempDir()
		cmd.Env = []string{"HOME=" + cmd.Dir}
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), want) {
			t.Errorf("%s: status %d, want 2 and %q:\n%s", line, cmd.ProcessState.ExitCode(), want, said)
		}
	}
}
