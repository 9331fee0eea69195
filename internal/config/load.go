package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const (
	envPrefix      = "PILOTHOUSE_"
	projectDirName = "PROJECT_DIR"
	// flagMark tells the flags of AddFlags from a command's own flags of the same name.
	flagMark = "setting"
)

// definition is one setting. Its variable, flag, key in the project's file and documentation all follow from it.
type definition struct {
	// name is the environment variable without its prefix.
	name string
	// fallback describes the default.
	fallback string
	meaning  string
	value    value
	// confidential settings have no flag, since other users can read a command line.
	confidential bool
	// shared settings have no bearing on safety, so the project's file may set them.
	shared bool
	// narrow applies the project's value on top of the user's. A setting that is not shared and has no narrow
	// cannot be in the project's file.
	narrow func(s *Settings, text string) error
}

func (d definition) variable() string { return envPrefix + d.name }

func (d definition) flag() string { return strings.ReplaceAll(strings.ToLower(d.name), "_", "-") }

func (d definition) key() string {
	words := strings.Split(d.flag(), "-")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// AddFlags gives a command a flag for each setting, or for those named, apart from flags that it already has.
func AddFlags(flags *pflag.FlagSet, only ...string) {
	for _, d := range definitions() {
		if d.confidential || flags.Lookup(d.flag()) != nil || only != nil && !slices.Contains(only, d.name) {
			continue
		}
		if usage := strings.ReplaceAll(d.meaning, "`", ""); d.value.isToggle {
			flags.VarPF(new(switchFlag), d.flag(), "", usage).NoOptDefVal = "true"
		} else {
			flags.String(d.flag(), "", usage)
		}
		flags.Lookup(d.flag()).Annotations = map[string][]string{flagMark: nil}
	}
}

// switchFlag stands alone as a bool does, and leaves its words to the setting.
type switchFlag string

func (f *switchFlag) String() string { return string(*f) }
func (f *switchFlag) Type() string   { return "bool" }

func (f *switchFlag) Set(text string) error {
	*f = switchFlag(text)
	return nil
}

// FlagError is a bad value that came from the command line.
type FlagError struct{ error }

// Load reads the settings. flags may be nil. An error names the setting that is wrong.
func Load(flags *pflag.FlagSet) (Settings, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return Settings{}, err
	}
	if err := checkSpelling(); err != nil {
		return Settings{}, err
	}
	s := Defaults(findProject(workDir))
	given := map[string]bool{}
	for _, d := range definitions() {
		source, text := d.given(flags)
		if text == "" {
			continue
		}
		if err := d.value.set(&s, text); err != nil && source != d.variable() {
			return Settings{}, FlagError{fmt.Errorf("%s: %w", source, err)}
		} else if err != nil {
			return Settings{}, fmt.Errorf("%s: %w", source, err)
		}
		given[d.name] = true
	}
	if err := s.applyProjectFile(given); err != nil {
		return Settings{}, err
	}
	return s, s.check()
}

// given returns what the user set, and where.
func (d definition) given(flags *pflag.FlagSet) (source, text string) {
	if flags != nil && flags.Changed(d.flag()) {
		if flag := flags.Lookup(d.flag()); IsSetting(flag) {
			return "--" + flag.Name, strings.TrimSpace(flag.Value.String())
		}
	}
	return d.variable(), strings.TrimSpace(os.Getenv(d.variable()))
}
