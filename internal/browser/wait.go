package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const textPoll = 50 * time.Millisecond

func (p *performance) wait(ctx context.Context) error {
	limit := time.Duration(p.Seconds * float64(time.Second))
	pause := func(d time.Duration) error {
		if err := p.tab.until(ctx, d, func() bool { return false }); !errors.Is(err, errTimeout) {
			return err
		}
		return nil
	}
	if p.Text == "" {
		return pause(limit)
	}
	fold := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	for start := time.Now(); ; {
		began := time.Now()
		read, err := p.tab.text(ctx)
		if err != nil {
			return err
		}
		switch found := strings.Contains(fold(read.text), fold(p.Text)); {
		case slices.Contains(read.notes, tooLarge) && !found:
			return fmt.Errorf("the page is too large to read whole, so it is not known whether it has the text %q. Use browser_query", p.Text)
		case found != p.Gone:
			return nil
		}
		if time.Since(start) >= limit {
			return fmt.Errorf("after %v the text %q is %s on the page", limit, p.Text, map[bool]string{true: "still", false: "not"}[p.Gone])
		}
		// A large page keeps most of the time for itself.
		if err := pause(min(max(textPoll, 2*time.Since(began)), limit-time.Since(start))); err != nil {
			return err
		}
	}
}
