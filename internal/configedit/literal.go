package configedit

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// literal writes a Field's value on one line, in the syntax that JSON and TOML share.
func literal(value any) string {
	switch value := value.(type) {
	case string:
		return string(hujson.String(value))
	case []string:
		return list(value)
	case []any:
		return list(value)
	}
	return fmt.Sprint(value)
}

func list[T any](values []T) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = literal(value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
