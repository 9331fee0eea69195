package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/browser"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/extract/budget"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
	"github.com/pilothouse-dev/pilothouse/internal/snapshot"
	"github.com/pilothouse-dev/pilothouse/internal/tool"
)

const (
	maxTimeoutMs  = 3_600_000
	maxRetryLimit = 100
)

type runArgs struct {
	Flow             string `json:"flow,omitempty"`
	Goal             string `json:"goal,omitempty"`
	Input            Inputs `json:"input,omitempty"`
	ExtractText      bool   `json:"extractText,omitempty"`
	ArticleMode      bool   `json:"articleMode,omitempty"`
	IncludeEvidence  bool   `json:"includeEvidence,omitempty"`
	Headless         *bool  `json:"headless,omitempty"`
	TimeoutMs        int    `json:"timeoutMs,omitempty"`
	RetryLimit       *int   `json:"retryLimit,omitempty"`
	MaxResponseBytes int    `json:"maxResponseBytes,omitempty"`
}

func (args runArgs) task() (flow.Task, error) {
	task := flow.Task{Flow: args.Flow, Goal: args.Goal, Input: args.Input, Timeout: time.Duration(args.TimeoutMs) * time.Millisecond}
	if args.TimeoutMs < 0 || args.TimeoutMs > maxTimeoutMs {
		return task, fmt.Errorf(`argument "timeoutMs" must be from 1 to %d`, maxTimeoutMs)
	}
	if limit := args.RetryLimit; limit != nil {
		if *limit < 0 || *limit > maxRetryLimit {
			return task, fmt.Errorf(`argument "retryLimit" must be from 0 to %d`, maxRetryLimit)
		}
		task.RetryLimit = cmp.Or(*limit, -1)
	}
	return task, budget.Check(args.MaxResponseBytes)
}

// Reply is what an agent or a script is told of a task.
type Reply struct {
	Status flow.Status `json:"status"`
	flow.Stop
	// Wrote warns that a task which stopped may have changed something, so that it is not simply run again.
	Wrote   bool         `json:"wrote,omitempty"`
	Result  Found        `json:"result"`
	Healed  []string     `json:"healed,omitempty"`
	Metrics flow.Metrics `json:"metrics"`
	Flow    string       `json:"flow,omitempty"`
	Run     int64        `json:"run,omitempty"`
	Notes   []string     `json:"notes,omitempty"`
	Page    string       `json:"page,omitempty"`
}

// Found is what a task found on its last page.
type Found struct {
	URL   string                     `json:"url,omitempty"`
	Title string                     `json:"title,omitempty"`
	Data  map[string]json.RawMessage `json:"data,omitempty"`
	// Downloads are paths of files.
	Downloads []string `json:"downloads,omitempty"`
	extract.Content
}

func (a *Agent) runTask(ctx context.Context, args runArgs) (tool.Reply, error) {
	task, err := args.task()
	if err != nil {
		return tool.Reply{}, failure{err}
	}
	if args.Headless != nil {
		ctx = browser.WithHeadless(ctx, *args.Headless)
	}
	reply := a.Run(ctx, task, extract.Options{Text: args.ExtractText, Article: args.ArticleMode, Evidence: args.IncludeEvidence})
	cuts := append([]budget.Cut{budget.Shorten("page", 2000), budget.Shorten("reason", 2000)}, extract.Cuts("result")...)
	encoded, err := budget.Fit(reply, args.MaxResponseBytes, append(cuts, budget.Drop("page"), budget.Drop("healed"), budget.Shorten("result.data.*", 0))...)
	return tool.Reply{Text: string(encoded), Unfinished: reply.Status != flow.Done}, err
}

// Run does a task, and then reads from its last page what the options and the goal's wording ask for.
func (a *Agent) Run(ctx context.Context, task flow.Task, read extract.Options) Reply {
	started, asked := time.Now(), extract.Asked(task.Goal)
	task.Reads = read.Text || read.Article || read.Tables || asked != extract.Options{}
	result := a.Engine.Run(ctx, task)
	if result.Flow == "" { // The wording of a flow's goal is its name, and asks for nothing more.
		read = extract.Options{Text: read.Text || asked.Text, Tables: read.Tables || asked.Tables, Article: read.Article || asked.Article, Evidence: read.Evidence || asked.Evidence}
	}
	reply := Reply{
		Status: result.Status, Stop: result.Stop, Healed: result.Healed, Metrics: result.Metrics, Flow: result.Flow, Run: result.Run,
		Notes: result.Notes, Result: Found{URL: result.Page.URL, Title: result.Page.Title, Data: result.Data, Downloads: result.Downloads},
	}
	if result.Status == flow.Done && (read.Text || read.Article || read.Tables) {
		ctx, cancel := context.WithTimeout(ctx, max(cmp.Or(task.Timeout, flow.DefaultTimeout)-time.Since(started), time.Second))
		defer cancel()
		if err := a.read(ctx, read, &reply.Result); err != nil {
			reply.Status, reply.Reason = flow.Failed, err.Error()
		}
		reply.Metrics.DurationMs = time.Since(started).Milliseconds()
	}
	if reply.Status != flow.Done {
		if reply.Wrote = result.Wrote; len(result.Page.Lines) > 0 || result.Page.Dialog != nil {
			reply.Page = snapshot.Text(result.Page)
		}
	}
	if a.History != nil && result.Metrics.Actions > 0 {
		*a.History = snapshot.History{}
	}
	return reply
}

func (a *Agent) read(ctx context.Context, options extract.Options, found *Found) error {
	doc, err := a.Runner.Read(ctx)
	if err != nil {
		return err
	}
	found.URL, found.Title, found.Content = doc.URL, doc.Title, extract.From(doc, options)
	if options.Article && found.Article.Body == "" {
		return errors.New("the page holds no article")
	}
	return nil
}
