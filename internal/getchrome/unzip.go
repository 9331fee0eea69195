package getchrome

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
)

const maxUnpackedBytes = 4 << 30

// unzip keeps modes and symbolic links, which the macOS app needs. Nothing can be written outside dir.
func unzip(ctx context.Context, archive, dir string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	room := uint64(maxUnpackedBytes)
	for _, file := range reader.File {
		if file.UncompressedSize64 > room {
			return fmt.Errorf("it holds more than %d GiB", maxUnpackedBytes>>30)
		}
		room -= file.UncompressedSize64
		if err := errors.Join(ctx.Err(), extract(file, root)); err != nil {
			return err
		}
	}
	return nil
}

func extract(file *zip.File, root *os.Root) error {
	if err := root.MkdirAll(path.Dir(file.Name), 0o755); err != nil || file.Mode().IsDir() {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if file.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, 4096))
		if err != nil {
			return err
		}
		return root.Symlink(string(target), file.Name)
	}
	out, err := root.OpenFile(file.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode().Perm()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
