package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
)

const (
	// With a number added, a name stays within the 255 bytes that file systems allow.
	longestStem, longestExtension = 180, 20
	mostNamesakes                 = 100_000
)

// Downloads is the one folder in which downloads land.
type Downloads struct {
	Folder string
	// Masker keeps secrets out of the files' names.
	Masker *mask.Masker
}

// Keep moves a finished download, which must lie on the folder's file system, to a safe form of the name that
// the page suggested. It never replaces a file, and returns the new path.
func (d Downloads) Keep(finished, suggested string) (string, error) {
	stem, extension := safeName(d.Masker.Text(suggested))
	for n := range mostNamesakes {
		path := filepath.Join(d.Folder, stem+extension)
		if n > 0 {
			path = filepath.Join(d.Folder, fmt.Sprintf("%s (%d)%s", stem, n, extension))
		}
		// Creating the file reserves its name against other processes, and follows no link.
		reserved, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if err := errors.Join(reserved.Close(), os.Rename(finished, path)); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
	return "", fmt.Errorf("%s holds too many files called %s", d.Folder, stem+extension)
}

// Discard removes the files of a download that failed, and returns the fault if the folder is to blame.
func (d Downloads) Discard(name string) error {
	const trialBytes = 1 << 20
	path := filepath.Join(d.Folder, name)
	defer os.Remove(path + ".crdownload")
	defer os.Remove(path)
	err := os.MkdirAll(d.Folder, 0o700)
	if err == nil {
		err = os.WriteFile(path, make([]byte, trialBytes), 0o600)
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("it could not be saved in %s: %w", d.Folder, fault.Err)
	}
	return err
}

// safeName gives a name that is one visible file on every system, and that no shell or command takes for more.
func safeName(suggested string) (stem, extension string) {
	name := suggested[strings.LastIndexAny(suggested, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune(" ._-+,()@", r):
			return r
		case unicode.Is(unicode.Cf, r):
			return -1 // Such as the mark that shows "exe.pdf" for "fdp.exe".
		}
		return '_'
	}, name)
	name = strings.TrimRight(strings.TrimLeft(name, ". -"), ". ")
	if extension = filepath.Ext(name); len(extension) > longestExtension {
		extension = ""
	}
	stem = strings.TrimSuffix(name, extension)
	if len(stem) > longestStem {
		stem = strings.TrimRight(strings.ToValidUTF8(stem[:longestStem], ""), ". ")
	}
	if stem == "" {
		stem = "download"
	}
	if isDevice(stem) {
		stem = "_" + stem
	}
	return stem, extension
}

// isDevice reports a name that Windows keeps for a device, whatever its extension.
func isDevice(stem string) bool {
	first, _, _ := strings.Cut(strings.ToUpper(stem), ".")
	first = strings.TrimSpace(first)
	numbered := len(first) == 4 && unicode.IsDigit(rune(first[3])) && (first[:3] == "COM" || first[:3] == "LPT")
	return numbered || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, first)
}
