package browser

// LastRef returns the number of the latest ref that has been given out.
func (b *Browser) LastRef() int64 { return b.lastRef.Load() }

// NumberAfter makes refs go on from those of an earlier process, whose agent may still hold them.
// Call it before the first session.
func (b *Browser) NumberAfter(lastRef int64) { b.lastRef.Store(lastRef) }
