package flow

// A page of a test that is going to answer has done so long before.
func init() { idlePatience = 0.5 }
