package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pilothouse-dev/pilothouse/internal/chrome"
	"github.com/pilothouse-dev/pilothouse/internal/install"
	"github.com/pilothouse-dev/pilothouse/internal/version"
)

// serverLimit is how long Claude Code and Codex wait for a server to start.
const serverLimit = 30 * time.Second

// Clients says which entries to check.
type Clients struct {
	Machine install.Machine
	// Targets must each have an entry. Without any, all the entries that exist are checked.
	Targets   []install.Client
	Locations []install.Location
	// TrustProject starts a project's entries whatever they run. They come with the project, and may be anyone's.
	TrustProject bool
}

// Clients starts the server as each entry says, and lists its tools.
func (d Doctor) Clients(ctx context.Context, which Clients, report func(Check)) {
	clients, checked := which.Targets, false
	if clients == nil {
		clients = install.Clients()
	}
	found := which.Machine.Found()
	for _, client := range clients {
		var entries []install.Entry
		for _, at := range which.Locations {
			entries = append(entries, which.Machine.Entries(client, at)...)
		}
		for _, entry := range entries {
			report(d.entry(ctx, which, entry))
		}
		wanted := which.Targets != nil || slices.ContainsFunc(found, func(c install.Client) bool { return c.Name == client.Name })
		if len(entries) == 0 && wanted {
			report(d.missing(ctx, which, client))
		}
		checked = checked || wanted || len(entries) > 0
	}
	if !checked {
		report(Check{"clients", Warning, "found no AI client", "Install one and run `pilothouse setup`. `pilothouse browse` works without one."})
	}
}

func installRemedy(client install.Client, at install.Location) string {
	return fmt.Sprintf("Run `pilothouse install --target=%s --location=%s`.", client.Name, at)
}

func (d Doctor) missing(ctx context.Context, which Clients, client install.Client) Check {
	at := which.Locations[0]
	check := Check{client.Title, Warning, "has no entry for Pilothouse", installRemedy(client, at)}
	if _, _, err := which.Machine.Snippet(client, at, install.Launch{Command: []string{install.Name}}); err != nil {
		return Check{client.Title, Warning, err.Error(), installRemedy(client, install.Global)}
	}
	if which.Targets == nil { // The user may want it so.
		return check
	}
	check.Status = Failed
	return d.repair(ctx, which, install.Entry{Client: client, Location: at}, check)
}

func (d Doctor) entry(ctx context.Context, which Clients, entry install.Entry) Check {
	check, repairable := d.try(ctx, which, entry)
	if !repairable {
		return check
	}
	return d.repair(ctx, which, entry, check)
}

// repair installs again, if that is allowed, and tries the result.
func (d Doctor) repair(ctx context.Context, which Clients, entry install.Entry, check Check) Check {
	if !d.Fix {
		return check
	}
	launch, err := which.Machine.Launch("path")
	var results []install.Result
	if err == nil {
		results, err = which.Machine.Install(install.Request{Clients: []install.Client{entry.Client}, Location: entry.Location, Launch: launch})
	}
	if err == nil && results[0].Error != "" {
		err = errors.New(results[0].Error)
	}
	if err != nil {
		check.Detail += "; the repair failed: " + err.Error()
		return check
	}
	for _, repaired := range which.Machine.Entries(entry.Client, entry.Location) {
		if entry.Path == "" || repaired.Path == entry.Path {
			check, _ = d.try(ctx, which, repaired)
		}
	}
	if check.Status == OK {
		check.Status, check.Remedy = Fixed, entry.Client.Restart+"."
	}
	return check
}

// try also says whether installing again would help.
func (d Doctor) try(ctx context.Context, which Clients, entry install.Entry) (_ Check, repairable bool) {
	name := fmt.Sprintf("%s (%s)", entry.Client.Title, entry.Location)
	reinstall := installRemedy(entry.Client, entry.Location)
	switch {
	case entry.Err != nil && which.Targets == nil && !entry.MayBeOurs():
		return Check{name, Warning, entry.Err.Error(), "Correct the file. " + reinstall}, false
	case entry.Err != nil:
		return Check{name, Failed, entry.Err.Error(), "Correct the file."}, false
	case len(entry.Problems) > 0:
		return Check{name, Failed, strings.Join(entry.Problems, "; "), "Correct the file."}, false
	case entry.URL != "":
		return Check{name, Warning, "not checked, since " + entry.Path + " names a URL", "Keep `pilothouse serve --http` running for it."}, false
	case len(entry.Command) == 0:
		return Check{name, Failed, entry.Path + " names no program", reinstall}, true
	}
	program := entry.Command[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(entry.Dir, program)
	}
	program, err := exec.LookPath(program)
	if err != nil {
		return Check{name, Failed, fmt.Sprintf("%s starts %s, which is not there or cannot be run", entry.Path, entry.Command[0]), reinstall}, true
	}
	if entry.Location == install.Local && !which.TrustProject && !which.Machine.RunsOnlyUs(entry, program) {
		return Check{name, Warning, fmt.Sprintf("not started, since %s comes with the project and runs %s", entry.Path, install.ShellWords(entry.Command...)),
			"Read the entry. If you trust it, run `pilothouse doctor --location=local`."}, false
	}
	detail, err := startServer(ctx, program, entry)
	if chosen := entry.Setting("CHROME"); err == nil && chosen != d.Settings.Chrome && chosen != "" {
		_, err = chrome.Find(chosen, "", true)
	}
	switch {
	case err != nil:
		return Check{name, Failed, err.Error(), "Correct the entry in " + entry.Path + ", or uninstall and install again."}, true
	case entry.Lacks != "":
		return Check{name, Warning, entry.Path + " lacks " + entry.Lacks, reinstall}, true
	case entry.Untrusted:
		return Check{name, Warning, detail + ", but the project is not trusted yet", entry.Client.Restart + ", and " + entry.Client.Approve + "."}, false
	}
	return Check{name, OK, detail + ", from " + entry.Path, ""}, false
}

func startServer(ctx context.Context, program string, entry install.Entry) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, serverLimit)
	defer cancel()
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, entry.Command[1:]...)
	command.Env, command.Dir, command.Stderr, command.WaitDelay = entry.Env, entry.Dir, &complaints, time.Second
	client := mcp.NewClient(&mcp.Implementation{Name: "pilothouse-doctor", Version: version.String()}, nil)
	started := time.Now()
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: command}, nil)
	var detail string
	if err == nil {
		var list *mcp.ListToolsResult
		if list, err = session.ListTools(ctx, nil); err == nil {
			detail = fmt.Sprintf("%d tools in %d ms", len(list.Tools), time.Since(started).Milliseconds())
		}
		if info := session.InitializeResult().ServerInfo; info == nil || info.Name != install.Name {
			err = errors.New("it is not Pilothouse")
		}
		_ = session.Close() // How it leaves says nothing about the entry.
	}
	if err == nil {
		return detail, nil
	}
	if said, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n"); said != "" {
		err = fmt.Errorf("%.400s", said)
	}
	return "", fmt.Errorf("the server did not start: %w", err)
}
