// Package spelling finds the name that a mistyped one was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that typed is a slip or the start of, or "". Case, hyphens and underscores do not count.
func Nearest(typed string, names []string) (nearest string) {
	bare := strings.NewReplacer("-", "", "_", "")
	typed = strings.ToLower(bare.Replace(typed))
	least := min(len(typed)/2, 2) + 1
	for _, name := range names {
		plain := strings.ToLower(bare.Replace(name))
		distance := levenshtein.ComputeDistance(typed, plain)
		if len(typed) > 2 && strings.HasPrefix(plain, typed) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}
