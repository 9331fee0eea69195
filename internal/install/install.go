package install

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

const noProjectFile = "has no settings for a single project"

// Verb says what happened to a file.
type Verb string

// The verbs.
const (
	Created   Verb = "created"
	Updated   Verb = "updated"
	Removed   Verb = "removed"
	Unchanged Verb = "unchanged"
)

// Change is what happened to one file, or would in a dry run.
type Change struct {
	Path string `json:"path"`
	Verb Verb   `json:"change"`
}

// Result is what happened to one client.
type Result struct {
	Client Client   `json:"-"`
	Name   string   `json:"client"`
	Files  []Change `json:"files"`
	Notes  []string `json:"notes,omitempty"`
	Error  string   `json:"error,omitempty"`
}

// Request says which clients to change.
type Request struct {
	Clients  []Client
	Location Location
	// Launch matters only to Install.
	Launch Launch
	DryRun bool
}

// job is one Install or Uninstall.
type job struct {
	Request
	machine Machine
	files   *fileSet
	receipt *receipt
	// removing tells an Uninstall from an Install.
	removing bool
}

// Install gives each client its entry and guidance. A client with a file that cannot be edited is left as it
// was, and does not stop the others.
func (m Machine) Install(request Request) ([]Result, error) {
	j, err := m.newJob(request)
	if err != nil {
		return nil, err
	}
	if !request.DryRun {
		if err := request.Launch.makeCopy(); err != nil {
			return nil, err
		}
	}
	return j.each(j.add), nil
}

func (m Machine) newJob(request Request) (*job, error) {
	j := &job{Request: request, machine: m, files: &fileSet{opened: map[string]*file{}}}
	base, dir, dirMode := m.Home, m.Data, fs.FileMode(0o700) // It may come to hold sign-ins.
	if request.Location == Local {
		base, dir, dirMode = m.Project, m.project(".pilothouse"), 0o755
	}
	base, errBase := resolve(base)
	dir, errDir := resolve(dir)
	if err := errors.Join(errBase, errDir); err != nil {
		return nil, err
	}
	if request.Location == Local {
		j.files.within = base
	}
	own, err := j.files.open(filepath.Join(dir, "installed.json"))
	if err != nil {
		return nil, err
	}
	j.receipt, err = readReceipt(own.target, base, dirMode)
	return j, err
}

// each edits one client at a time in memory, and saves its files only if all of its edits could be made.
func (j *job) each(edit func(Client, *Result) ([]*file, error)) []Result {
	results := []Result{}
	for _, client := range j.Clients {
		result := Result{Client: client, Name: client.Name, Files: []Change{}}
		files, err := edit(client, &result)
		for _, f := range files {
			err = errors.Join(err, f.checkWritable())
		}
		for _, f := range files {
			if err == nil {
				err = j.save(f, &result)
			}
			f.text = f.saved
		}
		if err != nil {
			result.Error = err.Error()
		}
		results = append(results, result)
	}
	return results
}

func (j *job) save(f *file, result *Result) error {
	verb := f.pending()
	if verb != Unchanged && !j.DryRun {
		if verb == Created {
			j.receipt.willMake(f.target)
		}
		// The receipt goes first, so that a crash leaves nothing unrecorded.
		if !j.removing {
			if err := j.receipt.save(); err != nil {
				return err
			}
		}
		if err := f.save(j.newMode()); err != nil {
			return err
		}
		if j.removing {
			j.receipt.release(f.target)
		}
	}
	f.saved, f.existed = f.text, verb == Created || f.existed && verb != Removed
	if verb == Created {
		f.mode = j.newMode()
	}
	if verb != Unchanged || !j.removing {
		result.Files = append(result.Files, Change{f.path, verb})
	}
	return nil
}

// newMode keeps a user's own files private, since secrets go into entries. A project's files are for sharing.
func (j *job) newMode() fs.FileMode {
	if j.Location == Global {
		return 0o600
	}
	return 0o644
}

func (j *job) add(c Client, result *Result) (files []*file, err error) {
	places := c.places(j.machine, j.Location)
	if len(places.configs) == 0 {
		result.Notes = append(result.Notes, c.Title+" "+noProjectFile)
	}
	for _, candidates := range places.configs {
		f, old, err := c.openConfig(j.files, candidates)
		if err != nil {
			return files, err
		}
		files = append(files, f)
		if err := j.addEntry(c, f, old, result); err != nil {
			return files, err
		}
	}
	for _, guide := range places.guides {
		f, err := guide.open(j.files)
		if err != nil {
			return files, err
		}
		files = append(files, f)
		if err := guide.write(f, j.Launch); err != nil {
			return files, err
		}
	}
	return files, nil
}

func (j *job) addEntry(c Client, f *file, old settings, result *Result) error {
	result.Notes = append(result.Notes, c.problems(f, old)...)
	arguments, ours := old.ownArguments(j.Launch)
	if !ours {
		result.Notes = append(result.Notes, "kept the pilothouse entry that you wrote in "+f.path+"; uninstall first to replace it")
		return nil
	}
	return f.edit(func(text string) (string, error) {
		text, trace, err := configedit.Set(c.format, text, c.key(), c.fields(j.Launch.in(j.machine, c, j.Location), old, arguments))
		if trace != nil && err == nil {
			j.receipt.Traces[j.receipt.name(f.target)] = *trace
		}
		return text, err
	})
}
