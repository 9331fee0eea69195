// Package smoke checks the workflow from a site's index to its articles, and keeps what real agents made of it.
package smoke

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pilothouse-dev/pilothouse/internal/atomicfile"
)

const matrixVersion = 1

// Result is one run by a real agent, as its user reported it. What was not reported is nil.
type Result struct {
	Target          string    `json:"target"`
	Status          string    `json:"status"`
	RecordedAt      time.Time `json:"recordedAt"`
	Release         string    `json:"release"`
	ResponseBytes   *uint     `json:"responseBytes,omitempty"`
	Articles        *uint     `json:"articles,omitempty"`
	SelectedLinks   *uint     `json:"selectedLinks,omitempty"`
	Failures        *uint     `json:"failures,omitempty"`
	UsedShell       *bool     `json:"usedShell,omitempty"`
	ReadToolResults *bool     `json:"readToolResults,omitempty"`
	Notes           string    `json:"notes,omitempty"`
}

// Matrix holds every recorded result of a project, oldest first.
type Matrix struct {
	Version int      `json:"version"`
	Results []Result `json:"results"`
}

// MatrixFile returns where a project keeps its Matrix.
func MatrixFile(project string) string {
	return filepath.Join(project, ".pilothouse", "smoke-matrix.json")
}

// ReadMatrix returns an empty Matrix when nothing has been recorded.
func ReadMatrix(project string) (Matrix, error) {
	path := MatrixFile(project)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Matrix{matrixVersion, []Result{}}, nil
	} else if err != nil {
		return Matrix{}, err
	}
	var matrix Matrix
	if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
		err = json.Unmarshal(content, &matrix)
	}
	if err != nil {
		return Matrix{}, fmt.Errorf("%s: %w", path, err)
	}
	if matrix.Version != matrixVersion {
		return Matrix{}, fmt.Errorf("%s is of version %d, and this release reads version %d", path, matrix.Version, matrixVersion)
	}
	return matrix, nil
}

// Record adds a result. The lock that keeps two agents from losing each other's is in home, out of the project's way.
func Record(project, home string, result Result) error {
	if err := errors.Join(os.MkdirAll(home, 0o700), os.MkdirAll(filepath.Dir(MatrixFile(project)), 0o755)); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(home, "smoke.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	matrix, err := ReadMatrix(project)
	if err != nil {
		return err
	}
	matrix.Results = append(matrix.Results, result)
	content, err := json.MarshalIndent(matrix, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(MatrixFile(project), append(content, '\n'), 0o644)
}

// Latest returns a client's most recent result.
func (m Matrix) Latest(target string) (Result, bool) {
	for _, result := range slices.Backward(m.Results) {
		if result.Target == target {
			return result, true
		}
	}
	return Result{}, false
}
