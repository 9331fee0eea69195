package action

import (
	"errors"
	"fmt"
)

// Reason says why an action was refused.
type Reason string

// The reasons for a refusal.
const (
	Obscured          Reason = "obscured"
	Stale             Reason = "stale"
	NotVisible        Reason = "not visible"
	Disabled          Reason = "disabled"
	ReadOnly          Reason = "read-only"
	WrongKind         Reason = "wrong kind"
	NoSuchOption      Reason = "no such option"
	NoFocus           Reason = "no focus"
	DialogOpen        Reason = "dialog open"
	NotAllowed        Reason = "not allowed"
	NeedsConfirmation Reason = "needs confirmation"
	Declined          Reason = "declined"
)

// Refusal is the error of an action that was not performed. After any other error it may have been, in part.
type Refusal struct {
	Reason Reason `json:"reason"`
	// Detail names the cause and the next thing to try.
	Detail string `json:"detail"`
}

// Refuse returns a *Refusal.
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return fmt.Sprintf("REFUSED (%s): %s", r.Reason, r.Detail) }

// RefusalReason returns the reason when err is a refusal, and "" otherwise.
func RefusalReason(err error) Reason {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Reason
	}
	return ""
}
