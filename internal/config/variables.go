package config

// Variables returns the names of the environment variables that hold settings.
func Variables() (names []string) {
	for _, d := range definitions() {
		names = append(names, d.variable())
	}
	return names
}
