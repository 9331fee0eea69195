package shortcut

import (
	"errors"
	"os"
)

// CheckPrivate has no mode to check. A folder in the user's profile inherits access for that user alone.
func CheckPrivate(string) error { return nil }

// Link fails, since Windows lets few users make one. Every call there goes the ordinary way.
func Link(_, _ string) (unlink func(), err error) { return nil, errors.ErrUnsupported }

func dial(string) (*os.File, error) { return nil, errors.ErrUnsupported }
