package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do: a new file takes its access from its folder.
func keepOwner(*os.File, fs.FileInfo) {}
