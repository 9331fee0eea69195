package browser

import "slices"

// RefCount is the number of refs that are kept for the current tab's top document.
func (s *Session) RefCount() int {
	return read(s.in, func() int { return len(s.current.main.document.refs) })
}

// FillTabs counts the current tab as often as the limit allows, since opening so many takes long.
func (s *Session) FillTabs() (undo func()) {
	s.in.update(func() {
		for len(s.tabs) < maxTabs {
			s.tabs = append(s.tabs, s.current)
		}
	})
	return func() { s.in.update(func() { s.tabs = slices.Compact(s.tabs) }) }
}
