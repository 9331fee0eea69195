package ask

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var payNow = Question{Kind: Confirm, Subject: "Pay now", Message: "Pay\x1b[2J now?", Label: "Allow"}

func TestWithoutAnAskerThereIsNoAnswer(t *testing.T) {
	if yes, err := User(t.Context(), payNow); yes || !errors.Is(err, ErrCannotAsk) {
		t.Errorf("got %t, %v", yes, err)
	}
}

func TestPreapprovalCoversOnlyItsConfirmations(t *testing.T) {
	ctx := Preapprove(t.Context(), func(q Question) bool { return q.Subject == "Pay now" })
	for q, want := range map[Question]bool{
		payNow:                             true,
		{Kind: Confirm, Subject: "Delete"}: false,
		{Kind: Secret, Subject: "Pay now"}: false,
	} {
		if got := Preapproved(ctx, q); got != want {
			t.Errorf("%+v: got %t", q, got)
		}
	}
}

func TestPrompt(t *testing.T) {
	var out strings.Builder
	ctx := With(t.Context(), Prompt(strings.NewReader("y\n\n YES \r\nyep\n"), &out))
	for i, want := range []bool{true, false, true, false} {
		if yes, err := User(ctx, payNow); yes != want || err != nil {
			t.Errorf("answer %d: got %t, %v", i, yes, err)
		}
	}
	if _, err := User(ctx, payNow); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("at the end of input: got %v", err)
	}
	if !strings.HasPrefix(out.String(), "Pay[2J now?\nAllow? [y/N] ") {
		t.Errorf("wrote %q", out.String())
	}
}

func TestALateYesDoesNotAnswerTheNextQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, keyboard := io.Pipe()
		ctx := With(t.Context(), Prompt(in, io.Discard))
		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if _, err := User(brief, payNow); !errors.Is(err, ErrNoAnswer) {
			t.Fatalf("got %v", err)
		}
		_, _ = io.WriteString(keyboard, "y\n")
		synctest.Wait()
		go func() { _, _ = io.WriteString(keyboard, "n\n") }()
		if yes, err := User(ctx, payNow); yes || err != nil {
			t.Errorf("got %t, %v", yes, err)
		}
	})
}

func TestTheClockStandsStillDuringAQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slowUser := func(context.Context, Question) (bool, error) {
			time.Sleep(time.Hour)
			return true, nil
		}
		start := time.Now()
		ctx, cancel := WithTimeout(With(t.Context(), slowUser), time.Minute)
		defer cancel()
		time.Sleep(20 * time.Second)
		if yes, err := User(ctx, payNow); !yes || err != nil {
			t.Fatalf("got %t, %v", yes, err)
		}
		<-ctx.Done()
		if took := time.Since(start); took != time.Hour+time.Minute || !errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
			t.Errorf("ended after %s with %v", took, context.Cause(ctx))
		}
	})
}
