package browser

// RefCount is the number of refs that are kept for the current tab's top document.
func (s *Session) RefCount() int {
	return read(s.in, func() int { return len(s.current.main.document.refs) })
}
