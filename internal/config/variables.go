package config

import "github.com/spf13/pflag"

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
