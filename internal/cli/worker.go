package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pilothouse-dev/pilothouse/internal/app"
	"github.com/pilothouse-dev/pilothouse/internal/batch"
	"github.com/pilothouse-dev/pilothouse/internal/config"
	"github.com/pilothouse-dev/pilothouse/internal/queue"
)

// workerOptions are those that worker and batch share.
type workerOptions struct {
	database    string
	concurrency int
}

func workerCommand() *cobra.Command {
	var o workerOptions
	cmd := &cobra.Command{
		Use:   "worker --database URL",
		Short: "Run the rows that batches put in a shared database",
		Long: "Run rows with this machine's browser, secrets and guards, until Ctrl-C, which lets the running ones finish.\n" +
			"Without --database, run the tasks that Go programs enqueue in the home folder.",
		Example: "  pilothouse worker --database postgres://pilothouse@db.internal/jobs --concurrency 4",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.check(cmd); err != nil {
				return usageError{err}
			}
			return withApp(cmd, func(a *app.App) error { return o.work(cmd, a) })
		},
	}
	o.addFlags(cmd.Flags())
	return cmd
}

func (o *workerOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.database, "database", "", "a postgres:// address that batches and workers share (default SQLite, in the home folder)")
	flags.IntVar(&o.concurrency, "concurrency", queue.DefaultConcurrency, "the most rows that run at a time")
	config.AddFlags(flags)
}

// check also hides the browser unless the user has said otherwise, since each row would have a window.
func (o *workerOptions) check(cmd *cobra.Command) error {
	if o.concurrency < 1 || o.concurrency > queue.MaxConcurrency {
		return fmt.Errorf("--concurrency is from 1 to %d", queue.MaxConcurrency)
	}
	if cmd.Flags().Changed("headless") || os.Getenv("PILOTHOUSE_HEADLESS") != "" {
		return nil
	}
	return cmd.Flags().Set("headless", "true")
}

func (o *workerOptions) open(ctx context.Context, a *app.App) (*queue.Queue, error) {
	return queue.Open(ctx, o.database, a.Store)
}

func (o *workerOptions) work(cmd *cobra.Command, a *app.App) error {
	ctx := cmd.Context()
	q, err := o.open(ctx, a)
	if err != nil {
		return err
	}
	defer q.Close()
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	log.Info("waiting for rows", "concurrency", o.concurrency)
	defer context.AfterFunc(ctx, func() { log.Info("letting the running rows finish") })()
	crew := &batch.Crew{App: a}
	return crew.Work(ctx, q, queue.WorkerOptions{Concurrency: o.concurrency, Log: log})
}
