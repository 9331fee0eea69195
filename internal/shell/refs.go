package shell

import (
	"os"
	"strconv"
	"time"
)

// refMemory is how long an agent is taken to remember a ref. After that, numbers start afresh and are short again.
const refMemory = 24 * time.Hour

func (a Address) refFile() string { return string(a) + ".ref" }

// LastRef returns the number that KeepLastRef was last given. An agent outlives the background process, and a ref
// that it still holds must not come to name another control.
func (a Address) LastRef() int64 {
	if info, err := os.Stat(a.refFile()); err != nil || time.Since(info.ModTime()) > refMemory {
		return 0
	}
	text, _ := os.ReadFile(a.refFile())
	number, _ := strconv.ParseInt(string(text), 10, 64)
	return number
}

// KeepLastRef notes the number for the next process at this address.
func (a Address) KeepLastRef(number int64) {
	_ = os.WriteFile(a.refFile(), strconv.AppendInt(nil, number, 10), 0o600) // The call's reply matters more.
}
