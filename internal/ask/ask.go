// Package ask carries the way to reach the user in a context, so that a guard can put a question without knowing
// whether an MCP client, a terminal or nobody is there.
package ask

import (
	"context"
	"errors"
)

// Kind says what a question is about.
type Kind string

// The kinds of question.
const (
	// Confirm asks whether an irreversible step may be taken.
	Confirm Kind = "confirm"
	// Secret asks whether a secret may be typed on a further site.
	Secret Kind = "secret"
	// Person asks the user to pass a page in the browser's window, and to say when that is done.
	Person Kind = "person"
)

// Question takes a yes or a no.
type Question struct {
	Kind Kind
	// URL is the address of the frame that it is about, and Subject the name of the control or of the secret.
	URL     string
	Subject string
	// Message is the whole question, and Label is what a yes says, such as "Allow".
	Message string
	Label   string
}

// Asker puts a question to the user. It returns ErrNoAnswer when the question was dismissed, and must return when
// the context ends.
type Asker func(ctx context.Context, q Question) (yes bool, err error)

// Neither of these errors is a no.
var (
	ErrCannotAsk = errors.New("there is no way to ask the user")
	ErrNoAnswer  = errors.New("the user did not answer")
)

type (
	askerKey     struct{}
	approvalKey  struct{}
	progressKey  struct{}
	supersedeKey struct{}
)

// With returns a context whose questions go to asker. With nil, nobody is asked.
func With(ctx context.Context, asker Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, asker)
}

// From returns the context's asker, or nil.
func From(ctx context.Context) Asker {
	asker, _ := ctx.Value(askerKey{}).(Asker)
	return asker
}

// Preapprove returns a context in which the user has already said yes to the confirmations that covers accepts.
// It never covers another kind of question.
func Preapprove(ctx context.Context, covers func(Question) bool) context.Context {
	return context.WithValue(ctx, approvalKey{}, covers)
}

// Preapproved reports whether the user has already said yes to the question.
func Preapproved(ctx context.Context, q Question) bool {
	covers, _ := ctx.Value(approvalKey{}).(func(Question) bool)
	return q.Kind == Confirm && covers != nil && covers(q)
}

// User puts the question. When the context's deadline passes first, the error is ErrNoAnswer.
func User(ctx context.Context, q Question) (yes bool, err error) {
	asker := From(ctx)
	if asker == nil {
		return false, ErrCannotAsk
	}
	yes, err = asker(ctx, q)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return false, ErrNoAnswer
	}
	return yes && err == nil, err
}

// WithProgress returns a context whose progress messages go to report.
func WithProgress(ctx context.Context, report func(message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Progress tells whoever waits for a long call that it is still at work. The message must hold no text from a page.
func Progress(ctx context.Context, message string) {
	if report, ok := ctx.Value(progressKey{}).(func(string)); ok {
		report(message)
	}
}

// WithSupersede returns a context in which Supersede calls dismiss.
func WithSupersede(ctx context.Context, dismiss func()) context.Context {
	return context.WithValue(ctx, supersedeKey{}, dismiss)
}

// Supersede is for a call that has to wait for an earlier one. It dismisses the questions that the caller has
// walked away from, as a client does when its user interrupts it.
func Supersede(ctx context.Context) {
	if dismiss, ok := ctx.Value(supersedeKey{}).(func()); ok {
		dismiss()
	}
}
