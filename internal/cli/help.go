package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

const rootExample = `  pilothouse demo                                  # see it work
  pilothouse setup                                 # connect the AI clients on this machine
  pilothouse browse navigate https://example.com   # use the browser from a shell`

func arrangeHelp(root *cobra.Command) {
	root.Example = rootExample
	cobra.AddTemplateFunc("flagsBySort", flagsBySort)
	style := terminal.StyleFor(os.Stdout)
	changes := []string{".LocalFlags.FlagUsages", "flagsBySort .LocalFlags"}
	for _, heading := range []string{"Usage:", "Aliases:", "Examples:", "Available Commands:", "Additional Commands:", "{{.Title}}", "Global Flags:", "Flags:"} {
		changes = append(changes, heading, style.Bold(heading))
	}
	root.SetUsageTemplate(strings.NewReplacer(changes...).Replace(root.UsageTemplate()))
}

// flagsBySort lists a command's own flags ahead of the settings, among which they would be lost.
func flagsBySort(flags *pflag.FlagSet) string {
	var own, settings pflag.FlagSet
	flags.VisitAll(func(flag *pflag.Flag) {
		if config.IsSetting(flag) {
			settings.AddFlag(flag)
		} else {
			own.AddFlag(flag)
		}
	})
	if !settings.HasAvailableFlags() {
		return own.FlagUsages()
	}
	return own.FlagUsages() + "\n" + terminal.StyleFor(os.Stdout).Bold("Settings, each also a PILOTHOUSE_… variable:") + "\n" + settings.FlagUsages()
}
