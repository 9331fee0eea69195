package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/shell"
	"github.com/pilothouse-dev/pilothouse/internal/terminal"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

type browseOptions struct {
	session string
	idle    time.Duration
	asJSON  bool
}

func browseCommand(withTools bool) *cobra.Command {
	var options browseOptions
	cmd := &cobra.Command{
		Use:   "browse",
		Short: "Use the tools from a shell",
		Long: "Use the tools from a shell. A background process keeps each project's browser open between commands.\n" +
			"The settings of `pilothouse serve --help` are flags here too: give them to the command that opens the browser.",
		Example: `  pilothouse browse navigate https://example.com
  pilothouse browse type e7 'red shoes' --submit
  pilothouse browse click e12
  pilothouse browse navigate localhost:3000 --allowed-hosts=localhost:3000
  pilothouse browse close`,
	}
	flags := cmd.PersistentFlags()
	config.AddFlags(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.StringVar(&options.session, "session", "", "the `name` of a further browser for this project")
	flags.DurationVar(&options.idle, "idle", 15*time.Minute, "how long an unused browser stays open")
	flags.BoolVar(&options.asJSON, "json", false, "print JSON")
	cmd.AddCommand(holdCommand(&options))
	if withTools {
		cobra.CheckErr(options.addToolCommands(cmd))
	}
	return cmd
}

func (o *browseOptions) addToolCommands(browse *cobra.Command) error {
	a, err := app.New(config.Defaults("."))
	if err != nil {
		return err
	}
	client := a.NewClient()
	for _, group := range app.Groups {
		tools, err := client.Tools(group)
		if err != nil {
			return err
		}
		browse.AddGroup(&cobra.Group{ID: group, Title: strings.ToUpper(group[:1]) + group[1:] + ":"})
		for _, definition := range tools {
			browse.AddCommand(o.toolCommand(definition, group))
		}
	}
	return a.Close()
}

func (o *browseOptions) toolCommand(definition tool.Definition, group string) *cobra.Command {
	command := shell.CommandFor(definition)
	summary, _, _ := strings.Cut(definition.Description, ". ")
	isScreenshot, picturePath := definition.Name == "browser_screenshot", ""
	cmd := &cobra.Command{
		Use: command.Usage(), GroupID: group,
		// Replies name tools as MCP does.
		Aliases: []string{definition.Name},
		Short:   strings.TrimSuffix(summary, "."),
		Long:    definition.Description + command.WordHelp(),
		ValidArgsFunction: func(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
			return command.Choices(len(words)), cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			if isScreenshot && len(words) > 0 {
				picturePath = words[0]
			}
			arguments, err := command.Arguments(words, cmd.Flags())
			if err != nil {
				return usageError{err}
			}
			// The background process may be in another folder.
			paths, _ := arguments["paths"].([]string)
			for i := range paths {
				if paths[i], err = filepath.Abs(paths[i]); err != nil {
					return err
				}
			}
			if root, given := arguments["rootPath"].(string); given {
				if arguments["rootPath"], err = filepath.Abs(root); err != nil {
					return err
				}
			}
			reply, err := o.call(cmd, definition.Name, arguments, group != "browser")
			return o.print(cmd, reply, err, picturePath)
		},
	}
	command.AddFlags(cmd.Flags())
	if isScreenshot {
		cmd.Use += " [FILE]"
		cmd.Flags().StringVarP(&picturePath, "output", "o", "", "the `file` to write (default: a new one in the temporary folder)")
	}
	return cmd
}

// print writes a tool's own failure to standard output too, since it is a reply and often holds the page.
func (o *browseOptions) print(cmd *cobra.Command, reply tool.Reply, err error, picturePath string) error {
	failure, failed := errors.AsType[shell.Failure](err)
	if failed {
		reply.Text = string(failure)
	} else if err != nil {
		return err
	}
	if failed = failed || reply.Unfinished; failed {
		err = errReported
	}
	files := []string{}
	for _, picture := range reply.JPEG {
		path, err := savePicture(picture, picturePath)
		if err != nil {
			return err
		}
		files = append(files, path)
	}
	if o.asJSON {
		return errors.Join(printJSON(cmd, map[string]any{"ok": !failed, "text": reply.Text, "files": files}), err)
	}
	text := strings.Join(files, "\n")
	if reply.Text != "" {
		text = strings.Join(append([]string{reply.Text}, files...), "\n")
	}
	if terminal.Is(cmd.OutOrStdout()) {
		text = terminal.Printable(text)
	}
	_, printErr := fmt.Fprintln(cmd.OutOrStdout(), text)
	return errors.Join(printErr, err)
}

func savePicture(picture []byte, path string) (string, error) {
	if strings.EqualFold(filepath.Ext(path), ".png") {
		decoded, err := jpeg.Decode(bytes.NewReader(picture))
		if err != nil {
			return "", err
		}
		return path, atomicfile.Stream(path, 0o644, func(file io.Writer) error { return png.Encode(file, decoded) })
	} else if path != "" {
		return path, os.WriteFile(path, picture, 0o644)
	}
	file, err := os.CreateTemp("", "pilothouse-*.jpg")
	if err != nil {
		return "", err
	}
	_, err = file.Write(picture)
	return file.Name(), errors.Join(err, file.Close())
}
