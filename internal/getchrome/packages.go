package getchrome

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/terminal"
)

// packageCommands returns the commands with which this system's package manager installs a browser, or nil.
func packageCommands() [][]string {
	for _, manager := range []struct {
		needsRoot bool
		commands  []string
	}{
		{true, []string{"apt-get update", "apt-get install -y chromium"}},
		{true, []string{"dnf install -y chromium"}},
		{true, []string{"pacman -S --noconfirm chromium"}},
		{true, []string{"zypper install -y chromium"}},
		{true, []string{"apk add chromium"}},
		{false, []string{"brew install --cask google-chrome"}},
		{false, []string{"winget install --exact --id Google.Chrome"}},
	} {
		var commands [][]string
		for _, command := range manager.commands {
			commands = append(commands, strings.Fields(command))
		}
		if _, err := exec.LookPath(commands[0][0]); err != nil {
			continue
		}
		for i := 0; manager.needsRoot && os.Geteuid() != 0 && i < len(commands); i++ {
			commands[i] = slices.Insert(commands[i], 0, "sudo")
		}
		return commands
	}
	return nil
}

// InstallPackage runs packageCommands, and shows each with its output.
func InstallPackage(ctx context.Context, log io.Writer) error {
	commands := packageCommands()
	if commands == nil {
		return errors.New("found no package manager")
	}
	for _, words := range commands {
		fmt.Fprintln(log, "$", strings.Join(words, " "))
		if words[0] == "sudo" && !terminal.Is(os.Stdin) {
			words = slices.Insert(words, 1, "-n") // Nobody is there to type a password.
		}
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Stdin, command.Stdout, command.Stderr = os.Stdin, log, log
		// Killing a package manager can leave its database half written. It gets the terminal's Ctrl-C by itself.
		command.Cancel = nil
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(words, " "), err)
		}
	}
	return nil
}
