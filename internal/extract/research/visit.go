package research

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/internal/step"
	"github.com/pilothouse-dev/pilothouse/state"
)

// The reasons for a Failure.
const (
	Timeout      = "timeout"
	RateLimited  = "rate_limited"
	HTTPError    = "http_error"
	NeedsPerson  = "needs_person"
	Blocked      = "blocked"
	Refused      = "refused"
	NotAnArticle = "not_an_article"
	Unreadable   = "unreadable"
)

// Failure is a page that gave no article.
type Failure struct {
	URL    string `json:"url"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	// pause is how long a site that is RateLimited asked to be left alone.
	pause time.Duration
}

// visit opens a page and captures it.
func visit(ctx context.Context, tab *step.Runner, address string) (state.Document, *Failure) {
	s, err := tab.Do(ctx, action.Action{Kind: action.Navigate, URL: address}, state.View{Scope: state.Screen})
	if dialog := s.Outcome.Page.Dialog; err == nil && dialog != nil {
		err = dismiss(ctx, tab, dialog)
	}
	failure := failureOf(ctx, s.Outcome, err)
	var doc state.Document
	if failure == nil {
		doc, err = tab.Read(ctx)
		failure = failureOf(ctx, action.Outcome{}, err)
	}
	// After a download or an empty reply the tab still shows the page before.
	if failure == nil && s.Outcome.Navigation == nil && doc.Pages == 0 {
		failure = &Failure{Reason: NotAnArticle, Detail: "the address leads to neither a web page nor a PDF"}
	}
	if failure != nil {
		failure.URL = address
	}
	return doc, failure
}

// dismiss closes a dialog that a page opens as it loads. It never agrees to anything.
func dismiss(ctx context.Context, tab *step.Runner, dialog *state.Dialog) error {
	s, err := tab.Do(ctx, action.Action{Kind: action.Answer}, state.View{Scope: state.Screen})
	if err == nil && s.Outcome.Page.Dialog != nil {
		return fmt.Errorf("the page opens one %s after another", dialog.Kind)
	}
	return err
}

func failureOf(ctx context.Context, outcome action.Outcome, err error) *Failure {
	var navigation action.Navigation
	if outcome.Navigation != nil {
		navigation = *outcome.Navigation
	}
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", navigation.Status, http.StatusText(navigation.Status)))
	switch {
	case err != nil && (ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded)):
		return &Failure{Reason: Timeout, Detail: "the page did not load in time"}
	case navigation.Status == http.StatusTooManyRequests, navigation.Status == http.StatusServiceUnavailable && navigation.RetryAfter != "":
		pause, stated := navigation.Pause()
		if !stated {
			pause = 2 * time.Second
		}
		return &Failure{Reason: RateLimited, Detail: fmt.Sprintf("%s; try again in %s", status, pause.Round(time.Second)), pause: pause}
	case outcome.Notice != nil && outcome.Notice.Kind == action.NeedsPerson:
		return &Failure{Reason: NeedsPerson, Detail: outcome.Notice.String()}
	case outcome.Notice != nil:
		return &Failure{Reason: Blocked, Detail: outcome.Notice.String()}
	case action.RefusalReason(err) != "":
		return &Failure{Reason: Refused, Detail: err.Error()}
	case navigation.Status >= http.StatusBadRequest:
		return &Failure{Reason: HTTPError, Detail: status}
	case err != nil:
		return &Failure{Reason: Unreadable, Detail: err.Error()}
	}
	return nil
}
