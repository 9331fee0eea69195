// Package config loads the settings: flags beat the environment, which beats the project's file.
package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

//go:generate go run ./reference ../../docs/settings.md

// Settings holds the value of every setting. Paths are absolute.
type Settings struct {
	ProjectDir string
	// ProjectFile is the project's file that was read, or "" when there is none.
	ProjectFile string
	// Home may not exist yet.
	Home string
	// Chrome is the browser's path or command name, or "" to look for one.
	Chrome   string
	Headless bool
	// Profile names a lasting profile. Attach is the debugging address of a Chrome that the user started.
	Profile string
	Attach  string

	// AllowedHosts is the user's list and ProjectHosts the project's. An empty list sets no limit.
	AllowedHosts hosts.List
	ProjectHosts hosts.List
	AllowPrivate bool
	// Authorities are trusted beside the system's.
	Authorities []*x509.Certificate

	// Secrets is JSON, not yet checked.
	Secrets             string
	AllowScreenshots    bool
	InterventionTimeout time.Duration
	MCPToken            string
	PreapprovedHosts    hosts.List
	StopHosts           hosts.List
	UploadDirs          []string
	// DownloadDir is "" for the default.
	DownloadDir string

	// AdblockLists holds URLs and paths.
	AdblockLists  []string
	RejectCookies bool
}

// Defaults returns the settings of a user who has set nothing, working in projectDir.
func Defaults(projectDir string) Settings {
	return Settings{
		ProjectDir:          projectDir,
		Home:                filepath.Join(xdg.DataHome, "pilothouse"),
		Headless:            !CanShowWindow(),
		AllowScreenshots:    true,
		InterventionTimeout: 3 * time.Minute,
		RejectCookies:       true,
		AdblockLists: []string{
			"https://easylist.to/easylist/easylist.txt",
			"https://easylist.to/easylist/easyprivacy.txt",
			"https://ublockorigin.github.io/uAssets/filters/filters.min.txt",
		},
	}
}

// definitions lists every setting, in the order in which they are applied and documented.
func definitions() []definition {
	return []definition{
		{
			name: projectDirName, fallback: "the nearest folder with `.pilothouse/config.json`, else the current one",
			meaning: "The project's folder.",
			value:   folder(func(s *Settings) *string { return &s.ProjectDir }),
		},
		{
			name: "HOME", fallback: "the platform's data folder",
			meaning: "Holds flows, runs, notes, profiles and caches. Several processes may share it.",
			value:   location(func(s *Settings) *string { return &s.Home }),
		},
		{
			name: "CHROME", fallback: "found",
			meaning: "The browser to start: Chrome, Edge, Chromium or a headless shell.",
			value:   text(func(s *Settings) *string { return &s.Chrome }).naming(onePath, isOnPath),
		},
		{
			name: "HEADLESS", fallback: "`0` where a window can be shown, else `1`",
			meaning: "Hides the browser's window.",
			value:   toggle(func(s *Settings) *bool { return &s.Headless }), shared: true,
		},
		{
			name: "PROFILE", fallback: "a fresh one for each start",
			meaning: "The name of a profile that keeps its sign-ins.",
			value:   value{set: setProfile},
		},
		{
			name: "ATTACH", fallback: "none",
			meaning: "The debugging port or address of a Chrome that you started, to use in place of a new one.",
			value:   value{set: setAttach},
		},
		{
			name: "ALLOWED_HOSTS", fallback: "any public host",
			meaning: "The hosts that may be visited and acted on, such as `example.com,*.example.com,127.0.0.1:3000`. Listing a private host opens that one.",
			value:   hostList(func(s *Settings) *hosts.List { return &s.AllowedHosts }),
			narrow:  hostList(func(s *Settings) *hosts.List { return &s.ProjectHosts }).set,
		},
		{
			name: "ALLOW_PRIVATE", fallback: "`0`",
			meaning: "Opens loopback and private networks.",
			value:   toggle(func(s *Settings) *bool { return &s.AllowPrivate }),
			narrow:  onlyOff(func(s *Settings) *bool { return &s.AllowPrivate }),
		},
		{
			name: "CA_FILE", fallback: "none",
			meaning: "A PEM file of more certificate authorities to trust, such as that of a proxy that inspects traffic.",
			value:   value{set: setAuthorities}.naming(onePath, nil),
		},
		{
			name: "SECRETS", fallback: "none", confidential: true,
			meaning: "JSON: `{\"name\": \"value\"}` or `{\"name\": {\"value\"?, \"totp\"?, \"allowedHosts\"?}}`.",
			value: value{set: func(s *Settings, text string) error {
				s.Secrets, s.AllowScreenshots = text, text == "{}"
				return nil
			}},
		},
		{
			name: "ALLOW_SCREENSHOTS", fallback: "on without secrets",
			meaning: "Allows screenshots, which cannot be masked, with secrets too.",
			value:   toggle(func(s *Settings) *bool { return &s.AllowScreenshots }),
			narrow:  onlyOff(func(s *Settings) *bool { return &s.AllowScreenshots }),
		},
		{
			name: "INTERVENTION_TIMEOUT_MS", fallback: "`180000`",
			meaning: "How long a question to the user stays open, in milliseconds.",
			value:   milliseconds(func(s *Settings) *time.Duration { return &s.InterventionTimeout }), shared: true,
		},
		{
			name: "PREAPPROVED_HOSTS", fallback: "none",
			meaning: "The hosts on which paying, sending and deleting need no confirmation.",
			value:   hostList(func(s *Settings) *hosts.List { return &s.PreapprovedHosts }),
		},
		{
			name: "STOP_HOSTS", fallback: "none",
			meaning: "More hosts whose bot checks end the job, beside the built-in ones.",
			value:   value{set: addStopHosts}, narrow: addStopHosts,
		},
		{
			name: "UPLOAD_DIRS", fallback: "none",
			meaning: "Folders that files may be uploaded from, beside the project's. Separate them as in `PATH`.",
			value:   folders(func(s *Settings) *[]string { return &s.UploadDirs }),
		},
		{
			name: "DOWNLOAD_DIR", fallback: "`downloads` in the home folder",
			meaning: "The folder that downloads land in.",
			value:   location(func(s *Settings) *string { return &s.DownloadDir }),
		},
		{
			name: "MCP_TOKEN", fallback: "none", confidential: true,
			meaning: "The bearer token for HTTP; required on any address but loopback.",
			value:   text(func(s *Settings) *string { return &s.MCPToken }),
		},
		{
			name: "ADBLOCK_LISTS", fallback: "EasyList, EasyPrivacy, uBlock Origin's filters",
			meaning: "Filter lists: URLs or files between commas, or `none`.",
			value:   value{set: setAdblockLists}.naming(",", isNoFile),
		},
		{
			name: "REJECT_COOKIES", fallback: "`1`",
			meaning: "Rejects cookie banners. With `0` they are left for the agent to see.",
			value:   toggle(func(s *Settings) *bool { return &s.RejectCookies }), shared: true,
		},
	}
}

// check finds settings that cannot hold together.
func (s Settings) check() error {
	if s.Profile != "" && s.Attach != "" {
		return fmt.Errorf("%sPROFILE and %[1]sATTACH are both set: an attached Chrome has its own profile", envPrefix)
	}
	return nil
}

var errWidens = errors.New("a project's file may narrow this setting but not widen it")
