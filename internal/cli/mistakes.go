package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/shell"
	"github.com/pilothouse-dev/pilothouse/internal/spelling"
)

// usageError is a mistake in the command line.
type usageError struct{ error }

// checkArguments makes every mistake in arguments a usageError. A command without Args takes the words that its Use
// names. Left alone, cobra answers a mistyped subcommand with the help and a status of 0.
func checkArguments(cmd *cobra.Command) {
	check := cmd.Args
	switch {
	case cmd.HasSubCommands():
		if check = noUnknownCommand; !cmd.Runnable() {
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	case cmd.Name() == "help":
		check = knownTopic
	case check == nil:
		check = wordsOfUse
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError{err}
		}
		return nil
	}
	for _, sub := range cmd.Commands() {
		checkArguments(sub)
	}
}

func wordsOfUse(cmd *cobra.Command, args []string) error {
	missing, rest := shell.Fit(cmd.Use, args)
	if missing != "" {
		return fmt.Errorf("%s is missing", missing)
	} else if len(rest) == 0 {
		return nil
	}
	extra, advice := rest[0], ""
	switch {
	case cmd.Flags().Lookup(extra) != nil:
		advice = "; did you mean --" + extra + "?"
	case extra == "true" || extra == "false":
		advice = "; join a value to its switch, as in --name=" + extra
	case cmd.Flags().Lookup("target") != nil:
		advice = "; clients are named with --target"
	case len(rest) < len(args):
		advice = "; put text with spaces in quotes, and a flag before its value"
	}
	return fmt.Errorf("%q is one word too many%s", extra, advice)
}

func knownTopic(help *cobra.Command, args []string) error {
	topic, rest, _ := help.Root().Find(args)
	if !topic.HasSubCommands() {
		return nil
	}
	return noUnknownCommand(topic, rest)
}

// otherWords are what other programs call our commands.
var otherWords = map[string]string{
	"open": "browse navigate", "goto": "browse navigate", "back": "browse navigate back", "forward": "browse navigate forward",
	"reload": "browse navigate reload", "fill": "browse type", "hover": "browse click --gesture hover", "eval": "browse query",
	"version": "--version", "mcp": "serve", "start": "serve", "delete": "flow remove",
}

func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var siblings []string
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			siblings = append(siblings, sub.Name())
		}
	}
	root, typed := cmd.Root(), args[0]
	meant := spelling.Nearest(typed, siblings)
	if words := otherWords[typed]; words != "" {
		meant = root.Name() + " " + words
	} else if path := pathTo(typed, root); path != "" {
		meant = path
	} else if path := pathTo(typed, browseCommand(true)); path != "" {
		meant = root.Name() + " " + path
	}
	if meant == "" {
		return fmt.Errorf("there is no command %q", typed)
	}
	return fmt.Errorf("there is no command %q; did you mean %q?", typed, meant)
}

// pathTo finds a command by its name, at the top or one level down.
func pathTo(name string, top *cobra.Command) string {
	for _, parent := range slices.Concat([]*cobra.Command{top}, top.Commands()) {
		if at := slices.IndexFunc(parent.Commands(), func(sub *cobra.Command) bool { return sub.Name() == name && !sub.Hidden }); at >= 0 {
			return parent.Commands()[at].CommandPath()
		}
	}
	return ""
}

// valueKinds words what a flag takes, by its type.
var valueKinds = map[string]string{
	"duration": "a time with its unit, such as 30s or 2m", "bool": "true or false", "float64": "a number",
	"int": "a whole number", "uint": "a whole number from 0", "uint16": "a whole number from 0 to 65535",
}

// flagError says what was meant, and blames a mistyped command instead of the flags that it would have had.
func flagError(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		return usageError{noUnknownCommand(cmd, cmd.Flags().Args())}
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if kind := valueKinds[bad.GetFlag().Value.Type()]; kind != "" {
			err = fmt.Errorf("--%s takes %s, not %q", bad.GetFlag().Name, kind, bad.GetValue())
		}
	} else if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if strings.Contains(cmd.Use, "[-- serve flags]") && cmd.Root().Flags().Lookup(unknown.GetSpecifiedName()) != nil {
			err = fmt.Errorf("%w; the server's flags go after a lone --, as in `%s -- --%s`", err, cmd.CommandPath(), unknown.GetSpecifiedName())
		} else if near := spelling.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			err = fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	} else if ok && len(unknown.GetSpecifiedShortnames()) > 2 {
		err = fmt.Errorf("%w; a flag's whole name takes two dashes", err)
	}
	return usageError{err}
}

// eitherFlag refuses a command line with both flags.
func eitherFlag(cmd *cobra.Command, one, other string) {
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
			return usageError{fmt.Errorf("give --%s or --%s, not both", one, other)}
		}
		return nil
	}
}
