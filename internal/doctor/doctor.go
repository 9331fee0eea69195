// Package doctor tries each thing that Pilothouse needs, says how to mend what fails, and mends what it can.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/memory"
	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// Status is a check's verdict.
type Status string

// The statuses. Only Failed fails the command.
const (
	OK      Status = "ok"
	Fixed   Status = "fixed"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Doctor examines one set of settings.
type Doctor struct {
	Settings config.Settings
	// Fix allows repairs, whose progress goes to Log.
	Fix bool
	Log io.Writer
	// ChromeIndex is where downloads of Chrome for Testing are listed.
	ChromeIndex string
}

// CheckSettings reports on the settings, which were loaded with the error given.
func CheckSettings(settings config.Settings, err error) Check {
	if err == nil {
		err = withApp(settings, func(*app.App) error { return nil })
	}
	switch {
	case err != nil:
		return Check{"settings", Failed, err.Error(), "Correct or remove that setting. Nothing else can be checked until then."}
	case settings.ProjectFile != "":
		return Check{"settings", OK, "read " + settings.ProjectFile, ""}
	}
	return Check{"settings", OK, "valid, with no project file", ""}
}

func withApp(settings config.Settings, work func(*app.App) error) error {
	a, err := app.New(settings)
	if err != nil {
		return err
	}
	return errors.Join(work(a), a.Close())
}

// Store opens the database, reads all of it and takes its write lock. It is never repaired: it holds the user's work.
func (d Doctor) Store(ctx context.Context) Check {
	var path string
	err := withApp(d.Settings, func(a *app.App) error {
		path = a.Store.Path()
		db, err := a.Store.Connect()
		if err != nil {
			return err
		}
		defer db.Close()
		transaction, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		if err := transaction.Rollback(); err != nil {
			return err
		}
		if _, err := memory.NewSQLite(a.Store).Runs(ctx, "", 1); err != nil {
			return err
		}
		var verdict string
		if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
			return err
		}
		return fmt.Errorf("it is damaged: %s", verdict)
	})
	if errors.Is(err, store.ErrNewer) {
		return Check{"store", Failed, err.Error(), "Upgrade Pilothouse."}
	} else if fault, ok := errors.AsType[store.Fault](err); ok {
		err = fault.Err
	}
	if err != nil {
		return Check{"store", Failed, path + ": " + err.Error(),
			"Make sure that you can write there, or set PILOTHOUSE_HOME to another folder. Restore a damaged file from a backup, or move it aside to start afresh."}
	}
	return Check{"store", OK, path, ""}
}
