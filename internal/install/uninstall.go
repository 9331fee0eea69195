package install

import (
	"errors"
	"slices"

	"github.com/pilothouse-dev/pilothouse/internal/configedit"
)

// Uninstall takes out what Install put in, apart from guidance that a client which stays installed also reads.
func (m Machine) Uninstall(request Request) ([]Result, error) {
	j, err := m.newJob(request)
	if err != nil {
		return nil, err
	}
	j.removing = true
	results := j.each(j.remove)
	switch {
	case request.DryRun || !exists(j.receipt.path):
		return results, nil
	case len(m.Installed(request.Location)) == 0:
		return results, j.receipt.discard()
	}
	return results, j.receipt.save()
}

func (j *job) remove(c Client, _ *Result) (files []*file, err error) {
	places := c.places(j.machine, j.Location)
	edit := func(path string, change func(*file) error) error {
		if !exists(path) {
			return nil
		}
		f, err := j.files.open(path)
		if err != nil {
			return err
		}
		files, f.disposable = append(files, f), j.receipt.made(f.target)
		return change(f)
	}
	for _, path := range slices.Concat(places.configs...) {
		err = errors.Join(err, edit(path, func(f *file) error {
			return f.edit(func(text string) (string, error) {
				return configedit.Remove(c.format, text, c.key(), j.receipt.Traces[j.receipt.name(f.target)])
			})
		}))
	}
	for _, guide := range places.guides {
		for _, path := range guide.candidates {
			if !j.stillRead(path, c) && j.holdsBlock(path) {
				err = errors.Join(err, edit(path, guide.erase))
			}
		}
	}
	return files, err
}

// holdsBlock passes over files that Install could not have edited either.
func (j *job) holdsBlock(path string) bool {
	f, err := j.files.open(path)
	if err != nil {
		return false
	}
	rest, err := block.Remove(f.text)
	return err != nil || rest != f.text
}

// stillRead reports whether another client that is installed gets its guidance from this file.
func (j *job) stillRead(path string, leaving Client) bool {
	for _, other := range Clients() {
		places := other.places(j.machine, j.Location)
		reads := slices.ContainsFunc(places.guides, func(g guide) bool {
			f, err := g.open(j.files)
			return err == nil && sameFile(f.target, path)
		})
		if reads && other.Name != leaving.Name && slices.ContainsFunc(places.configs, func(candidates []string) bool {
			_, entry, _ := other.openConfig(j.files, candidates)
			return entry != nil
		}) {
			return true
		}
	}
	return false
}
