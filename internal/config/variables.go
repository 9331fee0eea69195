package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/spelling"
)

// Variables returns the names of the environment variables that hold settings.
func Variables() (names []string) {
	for _, d := range definitions() {
		names = append(names, d.variable())
	}
	return names
}

// Given returns the settings that the user has set with flags or in the environment, by the name of their variable.
func Given(flags *pflag.FlagSet) map[string]string {
	given := map[string]string{}
	for _, d := range definitions() {
		if _, text := d.given(flags); text != "" {
			given[d.variable()] = text
		}
	}
	return given
}

// IsSetting reports whether a flag came from AddFlags.
func IsSetting(flag *pflag.Flag) bool {
	_, ours := flag.Annotations[flagMark]
	return ours
}

// Anchored returns a flag's text with its paths made absolute, so that it means the same in any folder.
func Anchored(flag, text string) string {
	for _, d := range definitions() {
		if d.flag() == flag && d.value.anchor != nil {
			return d.value.anchor(text)
		}
	}
	return text
}

// checkSpelling finds a variable that was meant as a setting, since its user would count on a guard that is not there.
// Short names are left alone: PILOTHOUSE_HOST is near to PILOTHOUSE_HOME, and likely someone's own.
func checkSpelling() error {
	var names []string
	for _, d := range definitions() {
		names = append(names, d.name)
	}
	for _, entry := range os.Environ() {
		variable, text, _ := strings.Cut(entry, "=")
		name, ours := strings.CutPrefix(variable, envPrefix)
		if !ours || text == "" || len(name) < 6 || slices.Contains(names, name) {
			continue
		}
		if meant := spelling.Nearest(name, names); meant != "" && os.Getenv(envPrefix+meant) == "" {
			return fmt.Errorf("%s is no setting; did you mean %s?", variable, envPrefix+meant)
		}
	}
	return nil
}
