package config

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// value reads one kind of text into a field of Settings.
type value struct {
	set func(s *Settings, text string) error
	// isToggle lets the flag stand alone.
	isToggle bool
	// anchor makes the paths in the text absolute. It is nil for a value that has none.
	anchor func(text string) string
}

// naming marks a value as paths between separators. stays says which parts are no paths, and may be nil.
func (v value) naming(separator string, stays func(part string) bool) value {
	v.anchor = func(text string) string {
		parts := strings.Split(text, separator)
		for i, part := range parts {
			part = strings.TrimSpace(part)
			if path, err := absolute(part); err == nil && part != "" && (stays == nil || !stays(part)) {
				parts[i] = path
			}
		}
		return strings.Join(parts, separator)
	}
	return v
}

// onePath is a separator that no path holds.
const onePath = "\x00"

func isOnPath(program string) bool { return filepath.Base(program) == program }

func isNoFile(list string) bool {
	return strings.Contains(list, "://") || strings.EqualFold(list, "none")
}

func parsed[T any](field func(*Settings) *T, parse func(string) (T, error)) value {
	return value{set: func(s *Settings, text string) (err error) {
		*field(s), err = parse(text)
		return err
	}}
}

func text(field func(*Settings) *string) value {
	return parsed(field, func(text string) (string, error) { return text, nil })
}

func toggle(field func(*Settings) *bool) value {
	return value{set: parsed(field, parseToggle).set, isToggle: true}
}

func parseToggle(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%.40q is neither 1 nor 0", text)
}

// onlyOff lets a project switch a permission off.
func onlyOff(field func(*Settings) *bool) func(*Settings, string) error {
	return func(s *Settings, text string) error {
		on, err := parseToggle(text)
		if on && !*field(s) {
			return errWidens
		}
		*field(s) = on
		return err
	}
}

func milliseconds(field func(*Settings) *time.Duration) value {
	return parsed(field, func(text string) (time.Duration, error) {
		count, err := strconv.ParseInt(text, 10, 32)
		if err != nil || count <= 0 {
			return 0, fmt.Errorf("%.40q is not a whole number of milliseconds from 1 to 2147483647", text)
		}
		return time.Duration(count) * time.Millisecond, nil
	})
}

func hostList(field func(*Settings) *hosts.List) value {
	return parsed(field, func(text string) (hosts.List, error) {
		list, err := hosts.ParseList(text)
		if err == nil && len(list) == 0 {
			err = errors.New("no host is listed")
		}
		return list, err
	})
}

// location is a path that need not exist.
func location(field func(*Settings) *string) value {
	return parsed(field, absolute).naming(onePath, nil)
}

// folder is a directory that exists.
func folder(field func(*Settings) *string) value {
	return parsed(field, func(text string) (string, error) { return existing(text, true) }).naming(onePath, nil)
}

func folders(field func(*Settings) *[]string) value {
	return parsed(field, func(text string) (paths []string, err error) {
		for _, path := range filepath.SplitList(text) {
			if path = strings.TrimSpace(path); path == "" {
				continue // an empty entry would mean the current folder
			}
			if path, err = existing(path, true); err != nil {
				return nil, err
			}
			paths = append(paths, path)
		}
		return paths, nil
	}).naming(string(filepath.ListSeparator), nil)
}

// absolute also expands "~", since MCP clients pass settings on with no shell in between.
func absolute(path string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	return filepath.Abs(path)
}

func existing(text string, wantFolder bool) (string, error) {
	path, err := absolute(text)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case wantFolder && !info.IsDir():
		return "", fmt.Errorf("%s is not a folder", path)
	case !wantFolder && info.IsDir():
		return "", fmt.Errorf("%s is a folder, not a file", path)
	}
	return path, nil
}

func addStopHosts(s *Settings, text string) error {
	list, err := hosts.ParseList(text)
	s.StopHosts = append(s.StopHosts, list...)
	return err
}

func setProfile(s *Settings, name string) error {
	// One case only, so that a name means the same folder on every file system.
	s.Profile = strings.ToLower(name)
	if len(name) > 64 || strings.Trim(s.Profile, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return fmt.Errorf("%.80q is not a name of at most 64 letters, digits, - and _", name)
	}
	return nil
}

// setAttach takes a port, a host and a port, or the URL of either the port or its WebSocket.
func setAttach(s *Settings, text string) error {
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	s.Attach = strings.TrimSuffix(text, "/")
	if rest, isSocket := strings.CutPrefix(text, "ws"); isSocket {
		text = "http" + rest
	}
	if !hosts.IsLoopback(text) {
		return errors.New("expected a port on this machine, such as 9222, or its http:// or ws:// address")
	}
	return nil
}

func setAuthorities(s *Settings, text string) error {
	path, err := absolute(text)
	if err != nil {
		return err
	}
	rest, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	rest = bytes.TrimPrefix(rest, []byte("\ufeff"))
	for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		authority, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		s.Authorities = append(s.Authorities, authority)
	}
	if s.Authorities == nil {
		return fmt.Errorf("%s holds no certificate in PEM form", path)
	}
	return nil
}

func setAdblockLists(s *Settings, text string) (err error) {
	s.AdblockLists = nil
	if strings.EqualFold(text, "none") {
		return nil
	}
	for source := range strings.SplitSeq(text, ",") {
		switch source = strings.TrimSpace(source); {
		case source == "":
			continue
		case strings.Contains(source, "://"):
			_, err = hosts.FromURL(source)
		default:
			source, err = existing(source, false)
		}
		if err != nil {
			return err
		}
		s.AdblockLists = append(s.AdblockLists, source)
	}
	return nil
}

// CanShowWindow reports whether there is a screen on which a person could see a browser.
func CanShowWindow() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.Getenv("SSH_CONNECTION") == "" && os.Getenv("CI") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
