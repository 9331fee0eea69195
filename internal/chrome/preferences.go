package chrome

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// timeService is the feature by which the browser asks its maker for the time.
const timeService = "NetworkTimeServiceQuerying"

// quietFlags send the services that cannot be switched off to names that nobody looks up (RFC 6761).
func quietFlags() []string {
	const nowhere = "https://pilothouse.invalid"
	return []string{
		"--gaia-url=" + nowhere, "--component-updater=url-source=" + nowhere, "--gcm-checkin-url=" + nowhere,
		"--allow-browser-signin=false", "--disable-domain-reliability",
	}
}

// quietPreferences switch off the services that contact the browser's maker and have no flag.
func quietPreferences() map[string]any {
	const never = 2
	return map[string]any{
		"safebrowsing.enabled": false, "search.suggest_enabled": false, "alternate_error_pages.enabled": false,
		"credentials_enable_service": false, "profile.password_manager_leak_detection": false,
		"browser.enable_spellchecking": false, "spellcheck.dictionaries": []string{}, "spellcheck.dictionary": "",
		"net.network_prediction_options": never,
		// Autofill would write what is typed, secrets too, into the profile.
		"autofill.profile_enabled": false, "autofill.credit_card_enabled": false,
	}
}

// Prefer sets one of the profile's preferences, such as "net.network_prediction_options". A headless shell has none.
func (o *Options) Prefer(name string, value any) {
	if o.preferences == nil {
		o.preferences = map[string]any{}
	}
	o.preferences[name] = value
}

// writePreferences keeps the others that the profile has.
func (o Options) writePreferences(profile string) error {
	path := filepath.Join(profile, "Default", "Preferences")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	wanted := quietPreferences()
	maps.Copy(wanted, o.preferences)
	stored, _ := os.ReadFile(path) // A new profile has none.
	for name, value := range wanted {
		stored = withMember(stored, name, value)
	}
	// The rename keeps a lasting profile whole. A sync would cost each start more than it could save.
	if err := os.WriteFile(path+".new", stored, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func withMember(object json.RawMessage, path string, value any) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil || members == nil {
		members = map[string]json.RawMessage{}
	}
	if name, rest, nested := strings.Cut(path, "."); nested {
		members[name] = withMember(members[name], rest, value)
	} else {
		members[name], _ = json.Marshal(value) // All are plain values of ours.
	}
	object, _ = json.Marshal(members)
	return object
}
