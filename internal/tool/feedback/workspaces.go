package feedback

import (
	"context"
	"errors"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/feedback/notes"
	"github.com/pilothouse-dev/pilothouse/internal/feedback/source"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

// workspaces leaves out the folders that are gone or too wide.
func (c *client) workspaces(ctx context.Context) ([]source.Workspace, error) {
	all := []source.Workspace{}
	add := func(folder, name, from string) {
		w, err := source.NewWorkspace(folder, name, from)
		if err == nil && !slices.ContainsFunc(all, func(other source.Workspace) bool { return other.Root == w.Root }) {
			all = append(all, w)
		}
	}
	for _, root := range tool.Roots(ctx) {
		add(root, "", "client root")
	}
	add(c.WorkingDir, "", "working folder")
	registered, err := c.book.Folders(ctx)
	for _, folder := range registered {
		add(folder.Root, folder.Name, "registered")
	}
	return all, err
}

func (c *client) discover(ctx context.Context, _ struct{}) (tool.Reply, error) {
	all, err := c.workspaces(ctx)
	if err != nil {
		return tool.Reply{}, err
	}
	reply := map[string]any{"workspaces": all}
	if len(all) == 0 {
		reply["next"] = "No project folder is known: name one with feedback_register_workspace."
	}
	return tool.JSON(reply)
}

type registerArgs struct {
	RootPath string `json:"rootPath"`
	Name     string `json:"name,omitempty"`
	Remove   bool   `json:"remove,omitempty"`
}

func (c *client) register(ctx context.Context, args registerArgs) (tool.Reply, error) {
	w, err := source.NewWorkspace(args.RootPath, args.Name, "registered")
	switch {
	case args.Remove:
		// The folder itself may be gone.
		err = errors.Join(c.book.Unregister(ctx, args.RootPath), c.book.Unregister(ctx, w.Root))
	case err == nil:
		err = c.book.Register(ctx, notes.Folder{Root: w.Root, Name: w.Name})
	}
	if err != nil {
		return tool.Reply{}, err
	}
	return c.discover(ctx, struct{}{})
}
